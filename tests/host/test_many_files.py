"""Signing many files in one session, and signing by a file's hash."""

import hashlib
import subprocess
from pathlib import Path

import pytest

import mqavr
from support.command_line import COMMAND, refusal, run, served_simulator, succeed

HOST = ("--target", "host")


def is_signed(public, name):
    return mqavr.verify(public, Path(name), Path(f"{name}.sig").read_bytes())


def test_each_failure_is_named_and_the_others_are_signed(keys):
    for name in ("a", "b", "c"):
        Path(name).write_text(name)
    Path("b.sig").mkdir()
    result = run("sign", "k.sk", "a", "none", "b", "c", "--json", "--trace")
    assert result.status == 2 and is_signed(keys[1], "a") and is_signed(keys[1], "c")
    assert ["error" in report for report in result.json()] == [False, True, True, False]
    assert "none is not signed" in result.err and "b is not signed" in result.err
    assert "2 of 4 files" in result.err


def test_one_file_s_signature_does_not_replace_another_input(keys):
    Path("other").write_text("an input too")
    Path("message.sig").symlink_to("other")
    assert run("sign", "k.sk", "message", "other", *HOST).status == 2
    assert Path("other").read_text() == "an input too" and is_signed(keys[1], "other")
    assert "one signature" in refusal("sign", "k.sk", "message", "message.sig", "-o", "x")


@pytest.mark.parametrize("names", [["a", "a.sig"], ["a", "a.sig", "b"]])
def test_a_shells_star_may_bring_old_signatures(names, keys):
    for name in names:
        Path(name).write_text(name)
    reports = succeed("sign", "k.sk", *names, *HOST, "--json").json()
    assert [report["file"] for report in reports] == [name for name in names if name != "a.sig"]
    assert is_signed(keys[1], "a") and not Path("a.sig.sig").exists()


def test_a_file_that_fails_halfway_spares_the_others(keys, monkeypatch):
    def pieces(file, *_):
        yield file.read()
        if file.name == "a":
            raise OSError("bad sector")

    monkeypatch.setattr("mqavr.messages._pieces", pieces)
    Path("a").write_bytes(bytes(1000))
    result = run("sign", "k.sk", "a", "message", *HOST)
    assert result.status == 2 and "bad sector" in result.err and is_signed(keys[1], "message")


def test_a_token_signs_many_files_and_a_large_one_by_its_hash(keys):
    secret = keys[0]
    Path("large").write_bytes(bytes(5_000_000))
    Path("seed").write_bytes(secret.data)
    with served_simulator(secret.set_name) as port:
        token = ("--target", port)
        succeed("provision", "k.sk", *token)
        succeed("sign", "message", "large", "--prehash", *token)
        assert "cannot read typo.sk" in refusal("sign", "typo.sk", "message", *token)
        assert "secret key" in refusal("sign", "message", "-o", "seed", *token)
    for name in ("message", "large"):
        succeed("verify", "k.pk", name, f"{name}.sig", "--prehash")


def test_the_statement_is_the_documented_one(keys):
    digest = hashlib.sha512(Path("message").read_bytes()).digest()
    Path("statement").write_bytes(b"mqavr prehash 1 SHA-512\0" + digest)
    assert mqavr.prehash(Path("message")) == Path("statement").read_bytes()
    succeed("sign", "k.sk", "message", "--prehash", *HOST)
    succeed("verify", "k.pk", "statement", "message.sig", *HOST)


@pytest.mark.parametrize("prehashed", [False, True])
def test_verifying_in_the_wrong_mode_says_so(prehashed, keys):
    signing, verifying = (["--prehash"], []) if prehashed else ([], ["--prehash"])
    succeed("sign", "k.sk", "message", *signing, *HOST)
    advice = f"verify it {'with' if prehashed else 'without'} --prehash"
    result = run("verify", "k.pk", "message", "message.sig", *verifying)
    assert result.status == 1 and advice in result.out

    argv = [*COMMAND, "verify", "k.pk", "-", "message.sig", *verifying, *HOST]
    piped = subprocess.run(argv, input=Path("message").read_text(), capture_output=True, text=True)
    assert piped.returncode == 1 and advice in piped.stdout

    Path("message").write_text("changed")
    for mode in (signing, verifying):
        assert (
            "is no signature" in run("verify", "k.pk", "message", "message.sig", *mode, *HOST).out
        )
