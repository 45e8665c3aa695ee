"""AES in software, against the `cryptography` package."""

import random
from contextlib import contextmanager

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mqavr.build.kernels import build_kernels
from mqavr.chips import CHIPS
from mqavr.simulator import Simulator
from mqavr.simulator.calls import Caller, Far

STATE_BYTES = 198
SIMULATED = ["atmega2560", "atmega328p", "avr128da48"]
every_core = pytest.mark.parametrize("chip", SIMULATED)


@contextmanager
def software_aes(chip):
    elf = build_kernels(["mqavr_aes_soft_open"], {"MQAVR_AES_UNIT": 0}, chip=CHIPS[chip])
    with Simulator(elf, chip=CHIPS[chip]) as simulator:
        yield Caller(simulator)


def encrypt(key, block):
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(block)


def add(left, right):
    return bytes(a ^ b for a, b in zip(left, right, strict=True))


@every_core
@pytest.mark.parametrize("with_iv", [False, True])
def test_counter_mode_from_any_block_in_any_order(chip, with_iv):
    dice = random.Random(197)
    with software_aes(chip) as device:
        for _ in range(3):
            device.release()
            key, iv = dice.randbytes(16), dice.randbytes(16) if with_iv else bytes(16)
            device.call("mqavr_aes_soft_open", device.place(key), with_iv and device.place(iv))
            blocks = device.place(bytes(16 * 40))
            for first in (0, 240, 7, 0xFFF0, 0x100, 0xFEFF00, dice.randrange(1 << 20), 3):
                device.call("mqavr_aes_soft_ctr_read", blocks, Far(first), 40)
                inputs = b"".join(add(iv, (first + j).to_bytes(16, "big")) for j in range(40))
                assert device.simulator.read_sram(blocks, 16 * 40) == encrypt(key, inputs)


@every_core
def test_single_blocks_leave_an_open_stream_alone_and_no_round_key_on_the_stack(chip):
    dice = random.Random(2001)
    key, start, blocks = dice.randbytes(16), dice.randbytes(16), dice.randbytes(48)
    mac = chained = start
    for block in (blocks[:16], blocks[16:32], blocks[32:]):
        mac, chained = encrypt(key, add(mac, block)), add(chained, encrypt(block, chained))
    with software_aes(chip) as device:
        simulator = device.simulator
        device.call("mqavr_aes_soft_open", device.place(dice.randbytes(16)), 0)
        stream = simulator.symbol("mqavr_aes_soft")
        before = simulator.read_sram(stream, STATE_BYTES)
        first, second = device.place(start), device.place(start)
        device.call("mqavr_aes_davies_meyer", second, device.place(blocks), 3)
        result = device.call("mqavr_aes_cbc_mac", first, device.place(key), device.place(blocks), 3)
        assert (simulator.read_sram(first, 16), simulator.read_sram(second, 16)) == (mac, chained)
        assert simulator.read_sram(stream, STATE_BYTES) == before
        assert bytes(32) in simulator.read_sram(result.sp - result.stack_bytes, result.stack_bytes)
        device.call("mqavr_aes_wipe")
        assert simulator.read_sram(stream, STATE_BYTES) == bytes(STATE_BYTES)


@every_core
def test_no_time_depends_on_key_or_data(chip):
    dice, times = random.Random(5), set()
    with software_aes(chip) as device:
        for secret in [bytes(48), b"\xff" * 48, *(dice.randbytes(48) for _ in range(6))]:
            device.release()
            key, iv, state = (device.place(secret[at : at + 16]) for at in (0, 16, 32))
            calls = [
                ("mqavr_aes_soft_open", key, iv),
                ("mqavr_aes_soft_ctr_read", device.place(bytes(64)), Far(254), 4),
                ("mqavr_aes_cbc_mac", state, key, iv, 1),
                ("mqavr_aes_davies_meyer", state, key, 1),
            ]
            times.add(tuple(device.call(*call).cycles for call in calls))
    assert len(times) == 1
