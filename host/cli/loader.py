"""Install a loader that takes only updates signed with a key, or write it as Intel HEX."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.boards import BOARDS, find_board
from mqavr.cli import options
from mqavr.errors import InputError
from mqavr.files import Output, check_writable, is_stream, write_files
from mqavr.keys import PublicKey
from mqavr.loader.firmware import APPLICATION_HEADER, LOCK_BYTE, hex_text, loader_flash
from mqavr.loader.layout import Layout
from mqavr.outputs import check_output, holds


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY.pk", nargs="?", help="a key of uov-ip or mayo-2")
    parser.add_argument("--board", help=f"{', '.join(BOARDS)}, or a chip")
    parser.add_argument("--hex", metavar="PREFIX", help="write PREFIX.hex, not a board")
    parser.add_argument(
        "--header", metavar="FILE", type=Path, help="write the C header for applications"
    )
    parser.add_argument("--baud", type=options.positive, help="the loader's serial rate")
    options.add_force(parser, "what a board holds, or existing files")


def run(args: Namespace) -> int:
    if args.key is None and args.header is not None and not (args.board or args.hex):
        return _write_header(args)
    if args.key is None or args.board is None:
        raise InputError("give KEY.pk and --board, or --header FILE alone")
    key, board = PublicKey.load(args.key), find_board(args.board)
    layout = Layout(key.set_name, board.chip)
    if args.hex is None:
        raise InputError("give --hex PREFIX")
    path = Path(f"{args.hex}.hex")
    check_output(path, [args.key], key)
    check_writable(path, args.force)
    flash = loader_flash(key, board, args.baud)
    write_files(Output(path, hex_text(flash), private=True), force=args.force)
    print(f"wrote {path}; set BOOTRST, and then the lock byte {LOCK_BYTE:#04x}")
    print(f"an application may take {layout.slot_bytes:,} bytes")
    return 0


def _write_header(args: Namespace) -> int:
    text = APPLICATION_HEADER.read_bytes()
    check_output(args.header, [args.key])
    write_files(Output(args.header, text), force=args.force or holds(args.header, text))
    if not is_stream(args.header):
        print(f"wrote {args.header}")
    return 0
