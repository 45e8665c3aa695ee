"""Add, change or remove the passphrase of a secret key file. The key itself stays the same."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.cli import passphrases, secret_input
from mqavr.errors import InputError
from mqavr.files import check_writable, explained, is_stream, write_files
from mqavr.keys import SecretKey
from mqavr.outputs import OutputGuard

_NEW_OPTION = "--new-passphrase-file"
_NEW_VARIABLE = "MQAVR_NEW_PASSPHRASE"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY.sk", type=Path, help="the file to rewrite")
    passphrases.add_passphrase_file(parser)
    change = parser.add_mutually_exclusive_group()
    change.add_argument(
        _NEW_OPTION, metavar="FILE", help=f"the new one (default: ${_NEW_VARIABLE}, or a prompt)"
    )
    change.add_argument("--remove", action="store_true", help="keep the key without a passphrase")


def run(args: Namespace) -> int:
    check_writable(args.key, force=True)
    if is_stream(args.key):
        raise InputError(f"{args.key} is no file that can be rewritten; name the .sk file")
    OutputGuard(secret_input.files(args)).check_is_no_input(args.key)
    stamp = _stamp(args.key)
    key = passphrases.load_key(args, SecretKey, args.key)
    new = None
    if not args.remove:
        new = passphrases.new_passphrase(args.new_passphrase_file, _NEW_OPTION, _NEW_VARIABLE)

    def check_unchanged() -> None:
        if _stamp(args.key) != stamp:
            raise InputError(f"{args.key} has changed meanwhile, and is left as it is; try again")

    write_files(key.as_output(args.key, new), force=True, last_check=check_unchanged)
    print(f"wrote {args.key}: {'without a' if new is None else 'under the new'} passphrase")
    return 0


def _stamp(path: Path) -> tuple[int, ...]:
    """Differs once the file has been written or replaced."""
    with explained("read", path):
        status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
