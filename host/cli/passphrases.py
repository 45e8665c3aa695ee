"""Passphrases come from a file, the environment or a prompt. An argument would show in `ps`."""

import os
from argparse import ArgumentParser, Namespace

from mqavr.cli import secret_input
from mqavr.errors import InputError
from mqavr.files import StrPath, is_text
from mqavr.keys.pairs import AnyKey

VARIABLE = "MQAVR_PASSPHRASE"
_LINE_END = "\r\n"
_BYTE_ORDER_MARK = "\ufeff"
"""$(cat FILE) brings it into a variable."""


def add_passphrase_file(parser: ArgumentParser) -> None:
    """For commands that read a secret key."""
    parser.add_argument(
        "--passphrase-file",
        metavar="FILE",
        help=f"its first line is the key's passphrase (default: ${VARIABLE}, or a prompt)",
    )


def add_protection(parser: ArgumentParser) -> None:
    """For commands that write a secret key."""
    parser.add_argument(
        "--passphrase",
        action="store_true",
        help=f"encrypt the secret key file (default if ${VARIABLE} is set)",
    )
    add_passphrase_file(parser)


def load_key(args: Namespace, kind: type[AnyKey], path: StrPath) -> AnyKey:
    """Read a key file, and get its passphrase if it has one."""

    def ask() -> str | list[str]:
        given = _given(args.passphrase_file, VARIABLE)
        if given is not None:
            # Keys exist that were encrypted with the mark, and under a file's line up to its first
            # carriage return.
            cut = [given.partition("\r")[0]] if args.passphrase_file else []
            return [given.lstrip(_BYTE_ORDER_MARK), given, *cut]
        return _prompt(
            f"Passphrase for {path}: ", f"{path} is encrypted", "--passphrase-file", VARIABLE
        )

    return kind.load(path, ask)


def chosen_protection(args: Namespace) -> str | None:
    """The passphrase for a new key file, if the user wants one."""
    if not (args.passphrase or args.passphrase_file or os.environ.get(VARIABLE)):
        return None
    return new_passphrase(args.passphrase_file, "--passphrase-file", VARIABLE)


def new_passphrase(file: str | None, option: str, variable: str) -> str:
    passphrase = _given(file, variable)
    if passphrase is None:
        reason = "a new passphrase is needed"
        passphrase = _prompt("New passphrase: ", reason, option, variable)
        if passphrase and passphrase != _prompt("Once more: ", reason, option, variable):
            raise InputError("the two passphrases differ; nothing was written, so try again")
    passphrase = passphrase.lstrip(_BYTE_ORDER_MARK).rstrip(_LINE_END)
    if "\n" in passphrase or not is_text(passphrase):
        raise InputError(
            "the passphrase is not one line of UTF-8, so no file or prompt could give it again; "
            f"correct ${variable}"
        )
    if not passphrase:
        raise InputError("the passphrase is empty; give one, or keep the key without")
    return passphrase


def _given(file: str | None, variable: str) -> str | None:
    return secret_input.given(file, variable, "passphrase")


def _prompt(prompt: str, reason: str, option: str, variable: str) -> str:
    return secret_input.prompt(prompt, reason, option, variable, "passphrase")
