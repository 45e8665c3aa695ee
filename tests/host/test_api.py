"""The Python API with what callers really pass."""

import array
import io
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

import mqavr
from mqavr.samples import sample_keys

NAME = "uov-21-28-seed"
SALT = bytes(range(16))
BUFFERS = [
    bytearray,
    memoryview,
    lambda data: array.array("B", data),
    lambda data: np.frombuffer(data, np.uint8),
]


@pytest.mark.parametrize("name", ["uov-ip", "mayo-2", NAME])
def test_a_key_outlives_the_wiping_of_its_seed(name):
    seed = bytearray(range(32))
    secret, public = mqavr.keygen(name, seed)
    raw = bytearray(secret.data)
    copies = [mqavr.SecretKey.from_raw(name, raw), mqavr.SecretKey(name, secret.key_id, raw)]
    seed[:], raw[:] = bytes(len(seed)), bytes(len(raw))
    assert copies == [secret, secret] and secret.public_key() == public


@pytest.mark.parametrize("buffer", BUFFERS)
def test_any_buffer_serves_for_bytes(buffer):
    secret, public = sample_keys(NAME)
    signature = mqavr.sign(secret, b"21.5 C", SALT)
    assert mqavr.sign(secret, buffer(b"21.5 C"), buffer(SALT)) == signature
    assert mqavr.verify(public, [buffer(b"21."), buffer(b"5 C")], buffer(signature))
    assert mqavr.verify(public, io.BytesIO(b"21.5 C"), signature)
    assert mqavr.PublicKey.from_raw(NAME, buffer(public.data)) == public


@pytest.mark.parametrize(
    "call",
    [
        "mqavr.keygen(None)",
        "mqavr.keygen(NAME, 'a' * 32)",
        "mqavr.keygen(NAME, 32)",
        "mqavr.sign('k.sk', b'')",
        "mqavr.sign(secret, None)",
        "mqavr.sign(secret, ['text'])",
        "mqavr.sign(secret, [1, 2])",
        "mqavr.sign(secret, io.StringIO('text'))",
        "mqavr.sign(secret, b'', 'a' * 16)",
        "mqavr.sign(secret, b'', target=None)",
        "mqavr.sign(secret, b'', chip=128)",
        "mqavr.verify(None, b'', b'')",
        "mqavr.verify(public, b'', 'a' * 65)",
        "mqavr.verify(public, b'', b'', check_bits='64')",
        "mqavr.connect(5).__enter__()",
        "mqavr.connect(NAME, 'sim', options={}).__enter__()",
        "mqavr.connect(NAME, 'sim', baud='fast').__enter__()",
        "mqavr.connect(NAME, 'sim', trace=True).__enter__()",
        "mqavr.PublicKey.load(None)",
        "mqavr.PublicKey.load(0)",
        "mqavr.PublicKey.from_raw(NAME, 'ab')",
        "mqavr.PublicKey.from_raw(NAME, io.StringIO('ab'))",
        "secret.save(None)",
        "secret.save('k', passphrase=5)",
        "public.save('k', passphrase='words')",
    ],
)
def test_a_wrong_type_is_an_input_error(call, folder):
    secret, public = sample_keys(NAME)
    with pytest.raises(mqavr.InputError):
        eval(call, {**globals(), "secret": secret, "public": public})
    assert not list(Path().iterdir())


def test_threads_that_share_a_target_take_turns():
    pairs = [sample_keys(NAME, index) for index in range(2)]
    with mqavr.connect(NAME, "sim") as chip, ThreadPoolExecutor(4) as threads:

        def work(index):
            secret, public = pairs[index % 2]
            message = bytes([index]) * 700
            signature = chip.sign(secret, message, SALT)
            same = signature == mqavr.sign(secret, message, SALT)
            return same and chip.verify(public, message, signature)

        assert all(threads.map(work, range(8)))


@pytest.mark.parametrize("target", ["host", "sim"])
def test_a_check_key_takes_the_same_signatures(target):
    secret, public = sample_keys(NAME)
    signature = mqavr.sign(secret, b"21.5 C")
    with mqavr.connect(NAME, target, check_bits=64) as verifier:
        assert verifier.verify(public, b"21.5 C", signature)
        assert not verifier.verify(public, b"31.5 C", signature)
    with pytest.raises(mqavr.InputError, match="multiple of 8"):
        mqavr.verify(public, b"", signature, target, check_bits=32)


def test_the_package_tells_its_version():
    assert mqavr.__version__ == version("mqavr")
