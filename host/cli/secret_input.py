"""Reading a passphrase or a PIN, which `what` names."""

import getpass
import os
import sys
import warnings
from argparse import Namespace

from mqavr.errors import InputError
from mqavr.files import as_text, read_file

_MOST_BYTES = 1 << 12


def given(file: str | None, variable: str | None, what: str) -> str | None:
    """The file's first line, or else the variable."""
    if file is None:
        return os.environ.get(variable) if variable else None
    content = read_file(file, _MOST_BYTES, f"a {what} file")
    try:
        return as_text(content, "strict").partition("\n")[0]
    except UnicodeError:
        raise InputError(f"{file} is no text; save the {what} as one line of UTF-8") from None


def files(args: Namespace) -> list[str | None]:
    """Those of a command that hold a passphrase or a PIN, for its `OutputGuard`."""
    return [
        name
        for option, name in vars(args).items()
        if option.endswith(("passphrase_file", "pin_file"))
    ]


def has_terminal() -> bool:
    return any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def prompt(question: str, reason: str, option: str, variable: str | None, what: str) -> str:
    ways = f"{option} or ${variable}" if variable else option
    no_terminal = f"{reason}, and there is no terminal to ask on; give {ways}"
    if not has_terminal():
        raise InputError(no_terminal)
    try:
        with warnings.catch_warnings():
            # After this warning getpass would read standard input, which may hold the message.
            warnings.simplefilter("error", getpass.GetPassWarning)
            return getpass.getpass(question)
    except getpass.GetPassWarning:
        raise InputError(no_terminal) from None
    except (EOFError, UnicodeError):
        raise InputError(f"no {what} was read; try again, or give {option}") from None
