"""Set, change or remove a token's PIN. With one, it signs, prepares and replaces its key only for
whoever gives that. Eight wrong ones in a row block it until it is erased."""

from argparse import ArgumentParser, Namespace

from mqavr.cli import options, pins
from mqavr.cli.output import progress_bar
from mqavr.errors import InputError


def configure(parser: ArgumentParser) -> None:
    policy = parser.add_mutually_exclusive_group()
    policy.add_argument("--remove", action="store_true", help="remove the PIN, and keep the key")
    policy.add_argument(
        "--touch",
        action="store_const",
        const=True,
        help="each signature also waits for the board's button",
    )
    policy.add_argument(
        "--no-touch", dest="touch", action="store_const", const=False, help="it no longer does"
    )
    parser.add_argument(
        "--new-pin-file",
        metavar="FILE",
        help="its first line is the new PIN (default: a prompt; for a first PIN, as --pin-file)",
    )
    options.add_token(parser)


def run(args: Namespace) -> int:
    if args.remove and args.new_pin_file:
        raise InputError("--remove sets no PIN; leave out one of it and --new-pin-file")
    new = pins.new_pin(args.new_pin_file, None) if args.new_pin_file else None
    with progress_bar() as bar, options.open_token(args, None, bar) as device:
        before = device.client.pin.require_support(args.touch)
        if args.remove:
            device.remove_pin()
            done = "removed the PIN of" if before.is_set else "there was no PIN on"
            print(f"{done} {device.port}")
            return 0
        if not before.is_set:
            new = new or pins.new_pin(args.pin_file, pins.VARIABLE)
        elif new is None and args.touch is None:
            device.client.pin.check()  # A wrong old PIN shows before the new one is typed.
            new = pins.new_pin(None, None)
        device.set_pin(new, args.touch)
        pins.warn_of_limits(device, before)
    done = "kept" if new is None else "changed" if before.is_set else "set"
    touch = before.needs_touch if args.touch is None else args.touch
    takes = "the PIN and the button" if touch else "the PIN"
    print(f"{done} the PIN of {device.port}: each signature takes {takes}")
    return 0
