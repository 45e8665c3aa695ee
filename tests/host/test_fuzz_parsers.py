"""Seeded mutation fuzzing of the parsers of key files, raw keys and signatures."""

import base64
import hashlib
import io
import random
import zlib

import pytest

from mqavr.errors import InputError
from mqavr.keys import PublicKey, keyfile, rawtext, wrapped
from mqavr.samples import sample_keys
from mqavr.sets import SETS
from mqavr.signatures import MalformedSignatureError, read_signature

INPUTS = [3_000, pytest.param(1_000_000, marks=pytest.mark.slow)]
TOKENS = [b"\0", b"\xff" * 4, b"=", b"\r\n", b" ", b"0x", b"\xef\xbb\xbf", b"\xff\xfe", b"public"]


def mutations(seeds, count):
    chance = random.Random(6)
    for _ in range(count):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.choice([0, 1, 1, 1, 2, 4])):
            # Headers and byte-order marks are at the start, so half of the edits go there.
            at = chance.randint(0, chance.choice([min(64, len(data)), len(data)]))
            match chance.randrange(6):
                case 0 if at < len(data):
                    data[at] ^= 1 << chance.randrange(8)
                case 1:
                    del data[at : at + chance.choice([1, 2, 8, len(data)])]
                case 2:
                    data[at:at] = chance.choice(TOKENS)
                case 3:
                    token = chance.choice(TOKENS)
                    data[at : at + len(token)] = token
                case 4:
                    data[at:at] = chance.randbytes(chance.randrange(9))
                case 5:
                    data[at:] = chance.choice(seeds)[at:]
        yield bytes(data)


def resealed(content):
    """With both checksums made right, so that a mutation reaches the checks behind them."""
    body = content[:60] + zlib.crc32(content[:60]).to_bytes(4, "little") + content[64:-32]
    return body + hashlib.sha256(body).digest()


def text_forms(data):
    texts = [data.hex(), data.hex(" ").upper(), base64.encodebytes(data).decode()]
    texts += [repr(data), str(list(data))]
    return [data, *(text.encode(codec) for text in texts for codec in ("utf-8", "utf-16"))]


def outcomes(parse, inputs, refusal):
    """How many inputs were accepted and refused. Any other exception fails the test."""
    accepted = refused = 0
    for content in inputs:
        try:
            parse(content)
            accepted += 1
        except refusal as error:
            assert "\n" not in str(error), content
            refused += 1
    return accepted, refused


@pytest.mark.parametrize("count", INPUTS)
def test_key_file_parser(count):
    keys = [sample_keys("uov-21-28-seed")[0], *sample_keys("entts-5-20-28")]
    seeds = [key.as_output("unused").content for key in keys]

    def parse(content):
        assert keyfile.encode(keyfile.decode(io.BytesIO(content), "key")) == content

    inputs = (
        resealed(content) if index % 2 else content
        for index, content in enumerate(mutations(seeds, count))
    )
    assert min(outcomes(parse, inputs, InputError)) > count // 10


@pytest.mark.parametrize("count", INPUTS)
def test_raw_key_parser(count):
    scheme = SETS["dualmodems-toy"].scheme

    def parse(content):
        assert len(PublicKey.from_raw(scheme.name, content).data) == scheme.public_bytes

    seeds = text_forms(random.Random(1).randbytes(scheme.public_bytes))
    assert min(outcomes(parse, mutations(seeds, count), InputError)) > count // 10


@pytest.mark.parametrize("count", INPUTS)
def test_wrapped_key_parser(count):
    scheme = SETS["uov-is"].scheme

    def parse(content):
        key = wrapped.unwrap(content, scheme, "secret", "key")
        if key is None:
            raise InputError("no wrapped key")
        assert len(key) == scheme.secret_bytes

    der = wrapped.wrap(scheme, bytes(range(32)), bytes(scheme.public_bytes), "bouncy-castle")
    seeds = [der, wrapped.armor(der, "secret")]
    assert min(outcomes(parse, mutations(seeds, count), InputError)) > count // 10


@pytest.mark.parametrize("count", INPUTS)
def test_signature_parser(count):
    scheme = SETS["uov-ip"].scheme

    def parse(content):
        assert len(read_signature(io.BytesIO(content), scheme, "sig")) == scheme.signature_bytes

    seeds = text_forms(random.Random(2).randbytes(scheme.signature_bytes))
    assert min(outcomes(parse, mutations(seeds, count), MalformedSignatureError)) > count // 10


def test_the_fuzzer_finds_a_parser_that_trusts_its_input():
    def careless(content):
        bytes.fromhex(content.decode())

    with pytest.raises(ValueError):
        outcomes(careless, mutations([b"00" * 32], 100), InputError)


def test_a_file_past_the_limit_is_refused_unread():
    limit = rawtext.size_limit([32])
    assert limit == 16 * 32 + 65_536
    assert rawtext.from_file(io.BytesIO((b"00" * 32).ljust(limit)), [32]) == bytes(32)
    oversize = io.BytesIO((b"00" * 32).ljust(10 * limit))
    with pytest.raises(rawtext.WrongLengthError, match="more than"):
        rawtext.from_file(oversize, [32])
    assert oversize.tell() == limit + 1
