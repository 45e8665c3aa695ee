"""No command replaces the file that it takes a PIN or a passphrase from."""

from pathlib import Path

import pytest

from support.command_line import refusal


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
