"""MAYO's reference against the submission's published answers."""

import hashlib

import numpy as np
import pytest

from mqavr.gf import GF16
from mqavr.kat import flip_first_bit
from mqavr.keys import keygen
from mqavr.responses import Drbg
from mqavr.samples import sample, sample_keys
from mqavr.schemes.mayo import reference
from mqavr.sets import SETS
from support.mayo import NAMES, cases, keys_of, with_vectors

# SHA-256 of the response file's first case, and of all 100, as liboqs (c714ff9) publishes them.
PUBLISHED = {
    "mayo-1": (
        "860cb113d7f5d7c8cb34d8f2a4845eea3480d6a0add3c8aada3186061c9e1288",
        "62bbc4308f1f36666a50b73427ae6cb496eb71260be64d75ba74db21e0c8d847",
    ),
    "mayo-2": (
        "fd06cbf912ccf0d146760cb539149d536ac52c73192ad2fcd7957a3bc844cb69",
        "f0b3f40e6e5e7af1e7b752fedaabf83db0076eba2c96e91e04761ce8528663b1",
    ),
    "mayo-3": (
        "c53b5f752f39b23b10d0e173f5853549e2e80716e0257633407871c9950b990f",
        "ad4ba863714fe888f2be3e13a7df1b3c1b207de35926d7b8dde0fa6e9f4473a6",
    ),
    "mayo-5": (
        "4bfe37eca0e02b69c3c41da84023f414c9a5b54df104da0792cea54facbc6d94",
        "865c2064fdf589eb5f8923c7d3597d7ecce8f31f6032c42acc4ad996c8aeb13a",
    ),
}


def response_digest(name, count):
    scheme, source, texts = SETS[name].scheme, Drbg(bytes(range(48))), []
    for index in range(count):
        seed, message = source.read(48), source.read(33 * (index + 1))
        dice = Drbg(seed)
        secret = dice.read(scheme.secret_bytes)
        signed = scheme.sign(secret, [message], dice.read(scheme.salt_bytes)) + message
        fields = {"count": index, "seed": seed, "mlen": len(message), "msg": message}
        fields |= {"pk": scheme.derive_public(secret), "sk": secret}
        fields |= {"smlen": len(signed), "sm": signed}
        shown = {k: v.hex().upper() if isinstance(v, bytes) else v for k, v in fields.items()}
        texts.append("".join(f"{key} = {value}\n" for key, value in shown.items()))
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


@pytest.mark.parametrize("name", NAMES)
def test_the_first_known_answer_has_the_published_digest(name):
    assert response_digest(name, 1) == PUBLISHED[name][0]


@pytest.mark.parametrize("name", NAMES)
def test_all_100_known_answers_have_the_published_digest(name):
    assert response_digest(name, 100) == PUBLISHED[name][1]


@with_vectors
@pytest.mark.parametrize("name", NAMES)
def test_the_host_gives_and_accepts_every_vector(name):
    scheme = SETS[name].scheme
    for case in cases(name):
        secret, public = keys_of(name, case)
        assert hashlib.sha256(public.to_raw()).hexdigest() == case.public_sha256
        assert scheme.sign(secret.data, [case.message], case.randomizer) == case.signature
        assert scheme.verify(public.data, [case.message], case.signature)


@pytest.mark.parametrize("name", NAMES)
def test_any_change_makes_a_signature_invalid(name):
    (secret, public), scheme = sample_keys(name), SETS[name].scheme
    case = sample(scheme)
    signature = scheme.sign(secret.data, [case.message], case.salt)
    assert scheme.verify(public.data, [case.message[:5], case.message[5:]], signature)
    assert not scheme.verify(public.data, [flip_first_bit(case.message)], signature)
    for at in (0, len(signature) - scheme.salt_bytes - 1, len(signature) - 1):
        changed = signature[:at] + bytes([signature[at] ^ 0x80]) + signature[at + 1 :]
        assert not scheme.verify(public.data, [case.message], changed)
    for wrong_length in (signature[:-1], signature + b"\0", b""):
        assert not scheme.verify(public.data, [case.message], wrong_length)


def test_one_seed_of_32_bytes_gives_unrelated_keys_under_the_two_sets_of_level_1():
    first, second = (keygen(name, bytes(32))[0].data for name in ("mayo-1", "mayo-2"))
    assert len(first) == len(second) == 24
    assert first != second


def test_a_free_column_keeps_its_given_value_wherever_it_lies():
    dice = np.random.default_rng(16)
    columns = dice.integers(0, 16, (8, 6), dtype=np.uint8)
    columns[0] = 0
    columns[3] = columns[1] ^ GF16.products[7][columns[2]]
    right, given = (dice.integers(0, 16, size, dtype=np.uint8) for size in (6, 8))
    solution = reference.solve(columns, right, given)
    assert (GF16.matmul(solution[None], columns)[0] == right).all()
    assert (solution[[0, 3]] == given[[0, 3]]).all()
    columns[5] = columns[4]
    assert reference.solve(columns, right, given) is None
