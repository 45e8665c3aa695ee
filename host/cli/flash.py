"""Write the firmware of a set, and keys, to a board with avrdude, or to Intel HEX files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.boards import BOARDS, find_board
from mqavr.cli import options
from mqavr.device import KeyToFlash, flash_board, write_hex
from mqavr.errors import InputError
from mqavr.keys import Key
from mqavr.sets import find_set


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name from `mqavr sets`")
    parser.add_argument("--board", required=True, help=", ".join(BOARDS))
    parser.add_argument(
        "--key", action="append", default=[], help="a .sk file to provision, or a .pk file; or both"
    )
    parser.add_argument("--programmer", metavar="P", help="avrdude's -c (default: the board's)")
    parser.add_argument("--port", help="avrdude's -P")
    parser.add_argument("--baud", type=options.positive, help="the firmware's serial rate")
    parser.add_argument("--lock", action="store_true", help="bar programmers from reading the chip")
    parser.add_argument(
        "--keep-key", action="store_true", help="through a bootloader: the board's key is of SET"
    )
    parser.add_argument("--dry-run", action="store_true", help="print the avrdude commands only")
    parser.add_argument(
        "--hex", metavar="PREFIX", type=Path, help="write PREFIX.hex and PREFIX.eep, not a board"
    )
    options.add_build(parser)
    options.add_force(parser, "a provisioned key, or existing files")


def run(args: Namespace) -> int:
    scheme = find_set(args.set).scheme
    board = find_board(args.board)
    keys = _load_keys(args.key, scheme.name)
    for key in keys:
        if key.kind == "public":
            scheme = scheme.for_public_key(key.key)
    plan = options.chosen_plan(args, scheme)
    if args.hex is None:
        lines = flash_board(
            plan,
            board,
            keys,
            programmer=args.programmer,
            port=args.port,
            baud=args.baud,
            lock=args.lock,
            force=args.force,
            keep_key=args.keep_key,
            dry_run=args.dry_run,
        )
    elif args.programmer or args.port or args.lock or args.dry_run:
        raise InputError("--hex runs no avrdude; leave out --programmer, --port, --lock, --dry-run")
    else:
        paths = write_hex(plan, board, keys, args.hex, baud=args.baud, force=args.force)
        lines = [f"wrote {path}" for path in paths]
    print("\n".join(lines))
    return 0


def _load_keys(paths: list[str], set_name: str) -> list[KeyToFlash]:
    keys: dict[str, KeyToFlash] = {}
    for path in paths:
        key = Key.load(path)
        if key.set_name != set_name:
            raise InputError(f"{path} is a key of {key.set_name}; flash that set, not {set_name}")
        if key.kind in keys:
            raise InputError(f"a board holds one {key.kind} key; leave out {path}")
        keys[key.kind] = KeyToFlash(key.kind, key.data, key.key_id)
    return list(keys.values())
