"""SHAKE256 and SHA-2 on the device, against hashlib."""

import hashlib

import pytest

from support.kernels import bench, both_twins


@both_twins
def test_shake256(portable, dice):
    with bench(
        ["mqavr_keccak_f1600", "mqavr_wipe"], portable, sources=["core/hash/shake256.c"]
    ) as chip:
        for length in (0, 1, 135, 136, 137, 300):
            chip.release()
            text, state, output = dice.bytes(length), chip.put([7] * 201), chip.put([0] * 300)
            address, cut = chip.place(text), length // 3
            chip.call("mqavr_shake256_init", state)
            chip.call("mqavr_shake256_absorb", state, address, cut)
            chip.call("mqavr_shake256_absorb", state, address + cut, length - cut)
            chip.call("mqavr_shake256_finish", state)
            chip.call("mqavr_shake256_squeeze", state, output, length)
            chip.call("mqavr_shake256_squeeze", state, output + length, 300 - length)
            assert bytes(chip.get(output, 300)) == hashlib.shake_256(text).digest(300)


@both_twins
@pytest.mark.parametrize("bits", [256, 384, 512])
def test_sha2(portable, bits, dice):
    with bench(
        ["mqavr_sha2_compress"], portable, {"SHA2_BITS": bits}, ["core/hash/sha2.c"]
    ) as chip:
        for length in (0, 55, 56, 64, 111, 112, 128, 300):
            chip.release()
            text, state, output = (
                dice.bytes(length),
                chip.put([7] * 200),
                chip.put([0] * (bits // 8)),
            )
            address, cut = chip.place(text), length // 3
            chip.call("mqavr_sha2_init", state)
            chip.call("mqavr_sha2_update", state, address, cut)
            chip.call("mqavr_sha2_update", state, address + cut, length - cut)
            chip.call("mqavr_sha2_final", state, output)
            assert bytes(chip.get(output, bits // 8)) == hashlib.new(f"sha{bits}", text).digest()
