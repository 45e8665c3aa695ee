"""No command replaces, signs or sends the file that it takes a PIN or a passphrase from."""

from pathlib import Path

import pytest

from mqavr import SecretKey
from support.command_line import refusal, succeed


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("p", "selftest --samples 8 -o p --pin-file p"),
        ("p", "export --target loop:// -o p --force --pin-file p"),
        ("p", "export k.sk --raw -o p --force --passphrase-file p"),
        ("p", "sign k.sk message --target host -o p --pin-file p"),
        ("p", "sign k.sk message --target host -o p --passphrase-file p"),
        ("p", "image k.sk message --board xplain --version 1 -o p --passphrase-file p"),
        ("p.pk", "keygen uov-ip --target loop:// --out p --force --pin-file p.pk"),
        ("p.pk", "keygen uov-ip --out p --force --pin-file p.pk"),
        ("p.sk", "keygen uov-ip --out p --force --passphrase-file p.sk"),
        ("p.sk", "import uov-ip --sk message --out p --force --passphrase-file p.sk"),
        ("p.sk", "passwd p.sk --new-passphrase-file p.sk"),
    ],
)
def test_it_is_refused_before_any_work(name, line, keys):
    Path(name).write_text("correct horse\n")
    assert "is an input" in refusal(*line.split())
    assert Path(name).read_text() == "correct horse\n"


@pytest.mark.parametrize("option", ["--pin-file", "--passphrase-file"])
@pytest.mark.parametrize("how", ["--target host", "--target host --prehash", "--target loop://"])
def test_it_is_not_signed_under_any_name(how, option, keys):
    Path("p").write_text("correct horse\n")
    Path("link").hardlink_to("p")
    assert "would not stay secret" in refusal("sign", "k.sk", "link", option, "p", *how.split())
    assert not Path("link.sig").exists()


def test_it_is_not_sent_to_be_verified(keys):
    Path("p").write_text("correct horse\n")
    succeed("sign", "k.sk", "p", "--target", "host")
    line = refusal("verify", "k.pk", "p", "--target", "loop://", "--pin-file", "p")
    assert "would not stay secret" in line


def test_a_variable_filled_from_a_file_with_a_byte_order_mark_is_as_the_file(keys, monkeypatch):
    text = "\ufeffcorrect horse"
    Path("p").write_text(text)
    SecretKey.load("k.sk").save("old.sk", passphrase=text)
    monkeypatch.setenv("MQAVR_PASSPHRASE", text)
    succeed("keygen", "uov-21-28-seed", "--out", "new")
    for key, *options in (["old.sk"], ["new.sk"], ["new.sk", "--passphrase-file", "p"]):
        succeed("sign", key, "message", "--target", "host", *options)


@pytest.mark.parametrize("text", ["correct\nhorse", "\ncorrect horse", "caf\udce9 horse"])
def test_a_variable_that_no_file_could_match_opens_old_keys_but_makes_none(text, keys, monkeypatch):
    SecretKey.load("k.sk").save("old.sk", passphrase=text)
    old = Path("old.sk").read_bytes()
    monkeypatch.setenv("MQAVR_PASSPHRASE", text)
    monkeypatch.setenv("MQAVR_NEW_PASSPHRASE", text)
    assert "one line of UTF-8" in refusal("keygen", "uov-21-28-seed", "--out", "new")
    assert "$MQAVR_NEW_PASSPHRASE" in refusal("passwd", "old.sk")
    assert not Path("new.sk").exists() and Path("old.sk").read_bytes() == old
    succeed("sign", "old.sk", "message", "--target", "host")


def test_a_variable_with_a_files_second_line_is_named_as_the_cause(keys, monkeypatch):
    SecretKey.load("k.sk").save("old.sk", passphrase="correct horse")
    monkeypatch.setenv("MQAVR_PASSPHRASE", "correct horse\na note")
    assert "first line alone" in refusal("sign", "old.sk", "message", "--target", "host")


def test_a_file_with_two_byte_order_marks_opens_the_key_that_it_made(keys):
    Path("p").write_text("\ufeff\ufeffcorrect horse")
    succeed("keygen", "uov-21-28-seed", "--out", "new", "--passphrase-file", "p")
    succeed("sign", "new.sk", "message", "--target", "host", "--passphrase-file", "p")
