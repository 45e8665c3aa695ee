"""Passphrases come from a file, the environment or a prompt. An argument would show in `ps`."""

import getpass
import os
import sys
from argparse import ArgumentParser, Namespace

from mqavr.errors import InputError
from mqavr.files import StrPath, reading
from mqavr.keys import rawtext
from mqavr.keys.pairs import AnyKey

VARIABLE = "MQAVR_PASSPHRASE"
_MOST_BYTES = 1 << 12


def add_passphrase_file(parser: ArgumentParser) -> None:
    """For commands that read a secret key."""
    parser.add_argument(
        "--passphrase-file",
        metavar="FILE",
        help=f"its first line is the key's passphrase (default: ${VARIABLE}, or a prompt)",
    )


def add_protection(parser: ArgumentParser) -> None:
    """For commands that write a secret key."""
    parser.add_argument("--passphrase", action="store_true", help="encrypt the secret key file")
    add_passphrase_file(parser)


def load_key(args: Namespace, kind: type[AnyKey], path: StrPath) -> AnyKey:
    """Read a key file, and get its passphrase if it has one."""

    def ask() -> str:
        given = _given(args.passphrase_file, VARIABLE)
        if given is not None:
            return given
        return _prompt(
            f"Passphrase for {path}: ", f"{path} is encrypted", "--passphrase-file", VARIABLE
        )

    return kind.load(path, ask)


def chosen_protection(args: Namespace) -> str | None:
    """The passphrase for a new key file, if the user wants one."""
    if not (args.passphrase or args.passphrase_file):
        return None
    return new_passphrase(args.passphrase_file, "--passphrase-file", VARIABLE)


def new_passphrase(file: str | None, option: str, variable: str) -> str:
    passphrase = _given(file, variable)
    if passphrase is None:
        reason = "a new passphrase is needed"
        passphrase = _prompt("New passphrase: ", reason, option, variable)
        if passphrase and passphrase != _prompt("Once more: ", reason, option, variable):
            raise InputError("the two passphrases differ; nothing was written, so try again")
    if not passphrase:
        raise InputError("the passphrase is empty; give one, or keep the key without")
    return passphrase


def _given(file: str | None, variable: str) -> str | None:
    if file is None:
        return os.environ.get(variable)
    with reading(file) as stream:
        content = stream.read(_MOST_BYTES + 1)
    line = rawtext.as_text(content).replace("\r", "\n").partition("\n")[0]
    # Replacing what is no text would make different passphrases equal.
    if len(content) > _MOST_BYTES or "\N{REPLACEMENT CHARACTER}" in line:
        raise InputError(f"{file} is no short text; save the passphrase as one line of UTF-8")
    return line


def _prompt(prompt: str, reason: str, option: str, variable: str) -> str:
    if not any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise InputError(
            f"{reason}, and there is no terminal to ask on; give {option} or ${variable}"
        )
    try:
        return getpass.getpass(prompt)
    except (EOFError, UnicodeError):
        raise InputError(f"no passphrase was read; try again, or give {option}") from None
