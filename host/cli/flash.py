"""Write the firmware of a set, and keys, to a board with avrdude, or to Intel HEX files."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.boards import BOARDS, Board, board_for, find_board
from mqavr.chips import find_chip
from mqavr.cli import consent, options, passphrases, secret_input
from mqavr.cli.output import note
from mqavr.device import KeyToFlash, flash_board, fuses, write_hex
from mqavr.device.avrdude import Avrdude
from mqavr.device.flashing import application_settings, must_lock
from mqavr.device.programming import Confirm
from mqavr.errors import InputError
from mqavr.keys import Key
from mqavr.outputs import check_output
from mqavr.plans import plan_for
from mqavr.sets import find_set


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name from `mqavr sets`")
    parser.add_argument("--board", help=f"{', '.join(BOARDS)}, or a chip for a board of your own")
    parser.add_argument("--chip", metavar="NAME", help="in place of --board: its usual board")
    parser.add_argument(
        "--key", action="append", default=[], help="a .sk file to provision, or a .pk file; or both"
    )
    add_programmer(parser)
    parser.add_argument("--baud", type=options.positive, help="the firmware's serial rate")
    parser.add_argument(
        "--lock", action="store_true", help="lock the chip even if it gets no secret now"
    )
    parser.add_argument(
        "--unlocked", action="store_true", help="leave a chip that gets a secret readable"
    )
    parser.add_argument(
        "--keep-key",
        action="store_true",
        help="through a bootloader: the board's key is of this build",
    )
    parser.add_argument(
        "--hex", metavar="PREFIX", type=Path, help="write PREFIX.hex and PREFIX.eep, not a board"
    )
    options.add_build(parser)
    options.add_check_bits(parser)
    passphrases.add_passphrase_file(parser)
    options.add_force(parser, "a provisioned key, or existing files")


def add_programmer(parser: ArgumentParser) -> None:
    """For commands that run avrdude."""
    parser.add_argument("--programmer", metavar="P", help="avrdude's -c (default: the board's)")
    parser.add_argument("--port", help="avrdude's -P")
    parser.add_argument(
        "--programmer-baud",
        metavar="BAUD",
        type=options.positive,
        help="avrdude's -b: a bootloader's rate (default: the board's)",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the avrdude commands only")


def chosen_programmer(args: Namespace, board: Board) -> Avrdude:
    return Avrdude.choose(board, args.programmer, args.port, args.programmer_baud, args.dry_run)


def confirmation() -> Confirm | None:
    """Only where someone can be asked is it worth looking at the chip first."""
    return consent.confirm_loss if sys.stdin and sys.stdin.isatty() else None


def refuse_programmer(args: Namespace) -> None:
    """For --hex."""
    for name in ("programmer", "port", "programmer_baud", "dry_run"):
        if getattr(args, name, None):
            raise InputError(f"--hex runs no avrdude; leave out --{name.replace('_', '-')}")


def run(args: Namespace) -> int:
    if args.lock and args.unlocked:
        raise InputError("--lock and --unlocked contradict each other; give one")
    scheme = find_set(args.set).scheme
    options.warn_if_experimental(args.set)
    board = _chosen_board(args)
    files = _load_keys(args, scheme.name)
    keys = [KeyToFlash(key.kind, key.data, key.key_id) for key in files]
    for key in keys:
        if key.kind == "public":
            scheme = scheme.for_public_key(key.key)
    plan = plan_for(scheme, board.chip, options.build_options(args))
    lock = args.lock if args.lock or args.unlocked else None
    if args.hex is None:
        lines = flash_board(
            plan,
            board,
            keys,
            programmer=args.programmer,
            port=args.port,
            baud=args.baud,
            programmer_baud=args.programmer_baud,
            lock=lock,
            force=args.force,
            keep_key=args.keep_key,
            dry_run=args.dry_run,
            confirm=confirmation(),
        )
    else:
        refuse_programmer(args)
        _check_outputs(args, files)
        paths = write_hex(plan, board, keys, args.hex, baud=args.baud, force=args.force)
        lines = [f"wrote {path}" for path in paths]
        lock_byte = fuses.NO_OUTSIDE_ACCESS if must_lock(plan, keys, lock) else None
        steps = fuses.steps_by_hand(board.chip, application_settings(board.chip), lock_byte)
        note("\n".join(steps))
    print("\n".join(lines))
    return 0


def _chosen_board(args: Namespace) -> Board:
    if args.board is None and args.chip is None:
        raise InputError(f"name the board with --board: one of {', '.join(BOARDS)}")
    if args.board is None:
        return board_for(find_chip(args.chip))
    board = find_board(args.board)
    if args.chip is not None and find_chip(args.chip) != board.chip:
        raise InputError(f"the {board.title} carries an {board.chip.title}; leave out --chip")
    return board


def _load_keys(args: Namespace, set_name: str) -> list[Key]:
    keys: dict[str, Key] = {}
    for path in args.key:
        key = passphrases.load_key(args, Key, path)
        if key.set_name != set_name:
            raise InputError(f"{path} is a key of {key.set_name}; flash that set, not {set_name}")
        if key.kind in keys:
            raise InputError(f"a board holds one {key.kind} key; leave out {path}")
        keys[key.kind] = key
    return list(keys.values())


def _check_outputs(args: Namespace, keys: list[Key]) -> None:
    with_secret = any(key.kind == "secret" for key in keys)
    for suffix in (".hex", ".eep") if with_secret else (".hex",):
        for key in (None, *keys):
            check_output(Path(f"{args.hex}{suffix}"), [*args.key, *secret_input.files(args)], key)
