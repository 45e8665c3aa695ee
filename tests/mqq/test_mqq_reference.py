"""The Python reference of MQQ-SIG, against the paper and its authors' code."""

import functools

import numpy as np
import pytest

from mqavr.errors import InputError
from mqavr.plans import plan_for
from mqavr.schemes import gf2_quadratic, mqq_algebra
from mqavr.schemes.mqq import MqqSig, Trapdoor

SIZES = (160, 192, 224, 256)

# What the function `sign` of the authors' SUPERCOP code returns for the image 00 01 02 ..., given
# the secret key that our key generation makes from the zero seed.
AUTHORS_PREIMAGES = {
    160: "1e742d7450892fc21e7e0743f898d23c4062174f",
    192: "f796273ea5483c75c3ebb27e5bdbc3af722d5ae962e77b2f",
    224: "788fa9c2803cb49e9cd3061a2a9661f859d21a20e49a4f53acb88a6a",
    256: "fcbafdd55c8d73aaf8e97a5f09b01dfcf72a03ab1eaa08f31dc119d6df29e37e",
}


@functools.cache
def key_pair(n, seed=bytes(32)):
    scheme = MqqSig(f"mqq-{n}", n)
    secret = scheme.derive_secret(seed)
    return scheme, secret, scheme.derive_public(secret)


@pytest.mark.parametrize(
    ("n", "sizes"),
    [
        (160, (401, 128_810, 40)),
        (192, (465, 222_348, 48)),
        (224, (529, 352_814, 56)),
        (256, (593, 526_352, 64)),
    ],
)
def test_sizes_follow_the_paper(n, sizes):
    scheme, secret, public = key_pair(n)
    assert (len(secret), len(public), len(scheme.sign(secret, [b""], b""))) == sizes
    assert (scheme.secret_bytes, scheme.public_bytes, scheme.signature_bytes) == sizes


@pytest.mark.parametrize("n", SIZES)
def test_trapdoor_agrees_with_the_authors_code(n):
    trapdoor = Trapdoor.parse(key_pair(n)[1])
    image = np.arange(n // 8, dtype=np.uint8)[None]
    preimage = trapdoor.inverse(image)
    assert preimage.tobytes().hex() == AUTHORS_PREIMAGES[n]
    assert (trapdoor.forward(preimage) == image).all()


@pytest.mark.parametrize("n", SIZES)
def test_public_key_is_the_second_half_of_the_bijection(n):
    _, secret, public = key_pair(n)
    points = np.random.default_rng(n).integers(0, 256, (4, n // 8), np.uint8)
    for point, image in zip(points, Trapdoor.parse(secret).forward(points), strict=True):
        bits = np.unpackbits(point, bitorder="little")
        assert gf2_quadratic.evaluate(public, bits) == image[n // 16 :].tobytes()


@pytest.mark.parametrize("n", SIZES)
def test_signature_binds_message_and_key(n):
    scheme, secret, public = key_pair(n)
    signature = scheme.sign(secret, [b"mess", b"age"], b"")
    half = n // 8
    assert scheme.verify(public, [b"message"], signature)
    assert not scheme.verify(public, [b"massage"], signature)
    assert not scheme.verify(key_pair(n, b"\1" * 32)[2], [b"message"], signature)
    for wrong in (signature[half:] + signature[:half], signature[:-1], signature + b"\0", b""):
        assert not scheme.verify(public, [b"message"], wrong)


def test_every_bit_of_a_signature_counts():
    scheme, secret, public = key_pair(160)
    signature = int.from_bytes(scheme.sign(secret, [b"m"], b""), "big")
    for bit in range(320):
        assert not scheme.verify(public, [b"m"], (signature ^ 1 << bit).to_bytes(40, "big"))


def test_hidden_halves_differ_between_halves_and_messages():
    scheme, secret, _ = key_pair(160)
    signatures = b"".join(scheme.sign(secret, [bytes([i])], b"") for i in range(8))
    images = Trapdoor.parse(secret).forward(np.frombuffer(signatures, np.uint8).reshape(16, 20))
    assert len({image[:10].tobytes() for image in images}) == 16


def test_generated_quasigroups_meet_the_rank_conditions():
    for seed in range(4):
        secret = MqqSig("mqq-160", 160).derive_secret(bytes([seed]) * 32)
        coefficients = np.frombuffer(secret[:81], np.uint8).reshape(9, 9)
        ranks = []
        for bit in range(8):
            form, zero = coefficients[:8, :8] >> bit & 1, np.zeros((8, 8), np.uint8)
            ranks.append(mqq_algebra.rank(np.block([[zero, form], [form.T, zero]])))
        assert min(ranks) >= 12
        assert max(ranks) == 14
    assert not mqq_algebra.has_high_ranks(np.zeros((9, 9), np.uint8))


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda key: bytes(81) + key[81:], "not a quasigroup"),
        (lambda key: key[:81] + key[82:83] + key[82:], "not permutations"),
        (lambda key: key[:-1] + b"\xff", "not permutations"),
        (
            lambda key: key[:81] + bytes(range(160)) + bytes(3 * i % 160 for i in range(160)),
            "singular",
        ),
    ],
)
def test_damaged_secret_key_is_refused(damage, complaint):
    scheme, secret, _ = key_pair(160)
    for use in (scheme.secret_from_raw, plan_for(scheme).device_secret, scheme.derive_public):
        with pytest.raises(InputError, match=complaint):
            use(damage(secret))


def test_packing_folds_the_lower_triangle_into_the_upper():
    random = np.random.default_rng(0)
    constant = random.integers(0, 256, 3, np.uint8)
    square = random.integers(0, 256, (11, 11, 3), np.uint8)
    system = gf2_quadratic.pack_system(constant, square)
    assert len(system) == gf2_quadratic.system_bytes(11, 24)
    for point in random.integers(0, 2, (20, 11), np.uint8):
        expected = constant ^ np.bitwise_xor.reduce(square[np.outer(point, point) == 1])
        assert gf2_quadratic.evaluate(system, point) == expected.tobytes()
