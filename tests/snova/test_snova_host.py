"""SNOVA on the host: the published answers, and its keys."""

import hashlib
import json
import zlib
from pathlib import Path

import pytest

import mqavr
from mqavr.errors import InputError
from mqavr.responses import Drbg
from mqavr.sets import SETS
from support.command_line import run, succeed

DIGESTS = json.loads(Path(__file__).with_name("published_digests.json").read_text())
"""SHA-256 of the first known answer and of all 100, from liboqs (00c9aba)."""


def responses(name, cases):
    """The text of NIST's known-answer test."""
    scheme, outer, texts = SETS[name].scheme, Drbg(bytes(range(48))), []
    for count in range(cases):
        seed, message = outer.read(48), outer.read(33 * (count + 1))
        inner = Drbg(seed)
        secret = scheme.derive_secret(inner.read(48))
        public = scheme.derive_public(secret)
        signature = scheme.sign(secret, [message], inner.read(16))
        assert scheme.verify(public, [message], signature)
        values = {"count": count, "seed": seed, "mlen": len(message), "msg": message, "pk": public}
        values |= {"sk": secret, "smlen": len(signature + message), "sm": signature + message}
        lines = (
            f"{key} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
            for key, value in values.items()
        )
        texts.append("".join(lines))
    return "\n".join(texts)


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        *((name, 1) for name in DIGESTS),
        ("snova-i-s", 100),  # some of these need a second attempt
        *(pytest.param(name, 100, marks=pytest.mark.slow) for name in list(DIGESTS)[1:]),
    ],
)
def test_the_published_answers(name, cases):
    assert hashlib.sha256(responses(name, cases).encode()).hexdigest() == DIGESTS[name][str(cases)]


def test_the_experimental_sets_are_these():
    assert [name for name, row in SETS.items() if row.status == "experimental"] == list(DIGESTS)


def test_a_response_file_is_checked(tmp_path):
    path = tmp_path / "answers.rsp"
    path.write_text(text := responses("snova-i-b", 2))
    command = ("kat", "snova-i-b", "--rsp", path, "--target", "host")
    assert "2 of 2 cases match" in succeed(*command).out
    digit = text.rindex("sm = ") + 5
    path.write_text(text[:digit] + "01"[text[digit] == "0"] + text[digit + 1 :])
    assert "1 of 2 cases match" in run(*command).out


def test_a_raw_secret_key_is_whole_or_its_seed():
    secret, _ = mqavr.keygen("snova-i-s", bytes(range(48)))
    raw = secret.to_raw()
    assert (len(raw), raw[:48]) == (96, bytes(range(48)))
    assert mqavr.SecretKey.from_raw("snova-i-s", raw) == secret
    assert mqavr.SecretKey.from_raw("snova-i-s", raw[:48].hex().encode()) == secret


def test_a_wrong_key_hash_is_refused_and_never_signed_with():
    secret, _ = mqavr.keygen("snova-i-s")
    wrong = secret.data[:-1] + bytes([secret.data[-1] ^ 1])
    with pytest.raises(InputError, match="hash of its public key"):
        mqavr.SecretKey.from_raw("snova-i-s", wrong)
    with pytest.raises(InputError, match="such as snova-i-s;"):
        mqavr.SecretKey.from_raw("snova-i-s-aes", secret.data)
    signatures = {secret.scheme.sign(key, [b"m"], bytes(16)) for key in (secret.data, wrong)}
    assert len(signatures) == 1


def test_a_short_seed_gives_each_set_its_own_key():
    assert len({mqavr.keygen(name, bytes(32))[0].data[16:48] for name in list(DIGESTS)[:6]}) == 6


@pytest.mark.parametrize(
    "command",
    [
        ("keygen", "snova-i-s", "--out", "new", "--target", "no-port"),
        ("provision", "k.sk", "--target", "no-port"),
        ("sim", "snova-i-s", "--cache", "999999"),
    ],
)
def test_a_token_is_not_made_without_the_warning(command, tmp_path, monkeypatch):
    """Each of these then fails, which saves the build."""
    monkeypatch.chdir(tmp_path)
    succeed("keygen", "snova-i-s", "--out", "k")
    assert "is experimental" in run(*command).err


def test_key_files_hold_the_round(tmp_path):
    told = succeed("keygen", "snova-i-k", "--out", tmp_path / "k").err
    assert "is experimental" in told
    assert "earlier ones" in told
    for path in (tmp_path / "k.sk", tmp_path / "k.pk"):
        content = path.read_bytes()
        assert mqavr.keys.Key.load(path).set_name == "snova-i-k"
        for other in (b" round 4", bytes(8)):
            header = content[:60].replace(b" round 3", other)
            body = header + zlib.crc32(header).to_bytes(4, "little") + content[64:-32]
            path.write_bytes(body + hashlib.sha256(body).digest())
            with pytest.raises(InputError, match="this release has 'snova-i-k round 3'"):
                mqavr.keys.Key.load(path)
