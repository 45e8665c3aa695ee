"""The `mqavr` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import mqavr
from mqavr import signals
from mqavr.cli.shared_inputs import refuse_shared_streams
from mqavr.cli.streams import guarded_streams
from mqavr.errors import DeviceError, InputError, MqavrError, without_host_advice

COMMANDS = {
    "sets": "list the parameter sets",
    "chips": "list the chips",
    "keygen": "make a key pair",
    "sign": "sign files",
    "verify": "check a signature",
    "passwd": "add, change or remove a key's passphrase",
    "import": "make key files from a raw, DER or PEM key",
    "export": "write a key in another form",
    "flash": "write firmware and keys to a board",
    "provision": "store a secret key on a device",
    "pin": "set, change or remove a token's PIN",
    "prepare": "let a device do most of its next signature now",
    "info": "show what a device runs and holds",
    "erase": "wipe the provisioned key from a device",
    "selftest": "try on a board what the simulator assumes",
    "loader": "build and install the loader for signed updates",
    "image": "sign an application for the loader",
    "inspect": "show and check an image, without a device",
    "update": "send a signed image to the loader",
    "sim": "run a simulated chip on a pseudo-terminal",
    "sdk": "write the C library of a set",
    "kat": "hold a target against known answers",
    "bench": "count cycles and memory",
    "profile": "show where the cycles go",
    "audit": "check that signing runs in constant time",
}

_RUN_ON_HOST_TOO = ("sign", "verify", "kat")
_EXIT_STATUSES = "exit status: 0 done or valid, 1 invalid or refused, 2 bad input, 3 device or link"
_NO_PASSPHRASE_ARGUMENT = (
    "a passphrase is never an argument, which other users could see: "
    "it comes from a prompt, --passphrase-file or $MQAVR_PASSPHRASE"
)
_NO_PIN_ARGUMENT = (
    "a PIN is never an argument, which other users could see: "
    "it comes from a prompt, --pin-file or $MQAVR_PIN"
)
_BROKEN_PIPE_STATUS = 141
"""As if SIGPIPE had ended the command."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    with signals.unwinding(), guarded_streams():
        return _run(sys.argv[1:] if argv is None else argv)


def _run(argv: Sequence[str]) -> int:
    try:
        try:
            return _dispatch(argv)
        finally:
            sys.stdout.flush()
    except MqavrError as error:
        on_host = argv and argv[0] in _RUN_ON_HOST_TOO
        return _fail(str(error) if on_host else without_host_advice(str(error)), error.exit_status)
    except KeyboardInterrupt:
        return _fail("interrupted", 128 + signal.SIGINT)
    except BrokenPipeError:
        return _BROKEN_PIPE_STATUS
    except Exception as error:
        # Python's own status for an exception is 1, which here would mean "invalid".
        if os.environ.get("MQAVR_DEBUG"):
            raise
        cause = f"internal error, {type(error).__name__}: {error}"
        return _fail(f"{cause}; set MQAVR_DEBUG=1 to see where", DeviceError.exit_status)


def _fail(text: str, status: int) -> int:
    print(f"mqavr: {text}", file=sys.stderr, flush=True)
    return status


def _dispatch(argv: Sequence[str]) -> int:
    name = argv[0] if argv else ""
    if name in ("-h", "--help", "help"):
        print(_overview())
        return 0
    if name == "--version":
        print("mqavr", mqavr.__version__)
        return 0
    if name not in COMMANDS:
        problem = f"unknown command {name!r}" if name else "no command given"
        raise InputError(f"{problem}; choose from {', '.join(COMMANDS)}, or see `mqavr --help`")

    parser = build_parser(name)
    if any(word.startswith("--passphrase=") for word in argv):
        parser.error(_NO_PASSPHRASE_ARGUMENT)
    if any(word.partition("=")[0] in ("--pin", "--new-pin") for word in argv):
        parser.error(_NO_PIN_ARGUMENT)
    args, unknown = parser.parse_known_intermixed_args(argv[1:])
    if unknown:
        plain = f"unrecognized arguments: {' '.join(unknown)}"
        parser.error(_NO_PASSPHRASE_ARGUMENT if "--passphrase" in argv else plain)
    refuse_shared_streams(args)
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
        "Multivariate public-key signatures for 8-bit AVRs.\n\n"
        f"commands:\n{commands}\n\n{_EXIT_STATUSES}"
    )
