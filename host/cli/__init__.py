"""The `mqavr` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import importlib
import importlib.util
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from mqavr.errors import InputError, MqavrError

COMMANDS = {
    "sets": "list the parameter sets",
    "chips": "list the chips",
    "keygen": "make a key pair",
    "sign": "sign a file",
    "verify": "check a signature",
    "import": "make key files from a raw key",
    "export": "write a key in another form",
    "flash": "write firmware and keys to a board",
    "provision": "store a secret key on a device",
    "prepare": "let a device do most of its next signature now",
    "info": "show what a device runs and holds",
    "erase": "wipe the provisioned key from a device",
    "selftest": "try on a board what the simulator assumes",
    "loader": "build and install the loader for signed updates",
    "image": "sign an application for the loader",
    "update": "send a signed image to the loader",
    "sim": "run a simulated chip on a pseudo-terminal",
    "sdk": "write the C library of a set",
    "kat": "hold a target against known answers",
    "bench": "count cycles and memory",
    "profile": "show where the cycles go",
    "audit": "check that signing runs in constant time",
}
COMMANDS = {
    name: summary
    for name, summary in COMMANDS.items()
    if name == "import" or importlib.util.find_spec(f"mqavr.cli.{name}")
}

_EXIT_STATUSES = "exit status: 0 done or valid, 1 invalid, 2 bad input, 3 device or link failure"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Unwinding, unlike the default action, stops the simulator and removes unfinished files.
    previous_handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)
        return status
    except MqavrError as error:
        print(f"mqavr: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("mqavr: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def _dispatch(argv: Sequence[str]) -> int:
    name = argv[0] if argv else ""
    if name in ("-h", "--help", "help"):
        print(_overview())
        return 0
    if name == "--version":
        print("mqavr", importlib.import_module("importlib.metadata").version("mqavr"))
        return 0
    if name not in COMMANDS:
        problem = f"unknown command {name!r}" if name else "no command given"
        raise InputError(f"{problem}; choose from {', '.join(COMMANDS)}, or see `mqavr --help`")

    args = build_parser(name).parse_intermixed_args(argv[1:])
    status: int = args.run(args)
    return status


def build_parser(name: str) -> argparse.ArgumentParser:
    """The parser of one command. Only that command is imported, which keeps the start quick."""
    command = importlib.import_module(f"mqavr.cli.{'import_' if name == 'import' else name}")
    parser = _Parser(
        prog=f"mqavr {name}", description=command.__doc__, epilog=_EXIT_STATUSES, allow_abbrev=False
    )
    command.configure(parser)
    parser.set_defaults(run=command.run)
    return parser


def _overview() -> str:
    commands = "\n".join(f"  {name:<10} {summary}" for name, summary in COMMANDS.items())
    return (
        "usage: mqavr COMMAND [--help] ...\n\n"
        "Multivariate public-key signatures for the 8-bit AVR XMEGA.\n\n"
        f"commands:\n{commands}\n\n{_EXIT_STATUSES}"
    )
