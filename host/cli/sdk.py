"""Write libmqavr.a, mqavr.h, a linker fragment and a Makefile for one set."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.chips import DEFAULT_CHIP, find_chip
from mqavr.cli import options
from mqavr.cli.output import note
from mqavr.sdk import MCUS, write_sdk
from mqavr.sets import find_set


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name from `mqavr sets`")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True)
    parser.add_argument("--mcu", default=MCUS[0], help=f"{', '.join(MCUS)} (default: the first)")
    parser.add_argument("--verify-only", action="store_true", help="leave signing out")
    parser.add_argument("--boot-section", action="store_true", help="for an XMEGA boot loader")
    options.add_build(parser)
    options.add_force(parser)


def run(args: Namespace) -> int:
    chosen = find_set(args.set)
    chip = find_chip(args.mcu)
    # Keys are exported for the default chip, and this library must read them.
    plan = options.chosen_plan(args, chosen.scheme).but(chip, layout_of=DEFAULT_CHIP)
    paths = write_sdk(plan, args.out, args.boot_section, force=args.force)
    if chosen.status != "recommended":
        note(f"warning: {chosen.name} is for research: {chosen.security}")
    if plan.sign_refusal and not args.verify_only:
        note(f"this library only verifies: {plan.sign_refusal}")
    note(f"wrote {', '.join(path.name for path in paths)} to {args.out}")
    return 0
