"""The options that choose a C library. `sdk` and `export` take the same."""

from argparse import ArgumentParser, Namespace

from mqavr.chips import DEFAULT_CHIP, PORTABLE
from mqavr.cli import options
from mqavr.errors import InputError
from mqavr.plans import Plan
from mqavr.schemes.base import Scheme
from mqavr.sdk.arduino import arduino_plans
from mqavr.sdk.c_names import DEFAULT_PREFIX

_NAMES = (
    "format chip verify_only boot_section check_bits portable hardened unchecked compact ram cache"
)
_PORTABLE_OPTIONS = ("--chip", "--prefix", "--verify-only", "--format make", "--format cmake")


def add(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("make", "cmake", "arduino"),
        help="make (default); cmake adds a CMake target; arduino is a library for the Arduino IDE "
        "and PlatformIO, by default for each AVR board that the set fits",
    )
    parser.add_argument(
        "--chip",
        metavar="NAME",
        help=f"an AVR as avr-gcc names it (default: {DEFAULT_CHIP.name}), or {PORTABLE}: "
        "a verifier in C99 for any 32- or 64-bit processor",
    )
    parser.add_argument(
        "--prefix",
        metavar="NAME",
        default=DEFAULT_PREFIX,
        help="NAME_ in place of mqavr_, and NAME.h, so that a program can have several sets",
    )
    parser.add_argument("--verify-only", action="store_true", help="leave signing out")
    parser.add_argument("--boot-section", action="store_true", help="for an XMEGA boot loader")
    options.add_check_bits(parser)
    options.add_build(parser)


def given(args: Namespace) -> list[str]:
    """Those that the user has given, each with its value."""
    values = {name: getattr(args, name) for name in _NAMES.split()}
    values["prefix"] = args.prefix != DEFAULT_PREFIX and args.prefix
    return [
        f"--{name.replace('_', '-')}{f' {value}' * (value is not True)}"
        for name, value in values.items()
        if value
    ]


def is_portable(args: Namespace) -> bool:
    """Whether the library is for no AVR. Then the options that only an AVR has are refused."""
    if (args.chip or "").strip().lower() != PORTABLE:
        return False
    for option in given(args):
        if not option.startswith(_PORTABLE_OPTIONS):
            raise InputError(f"{option} is for an AVR; leave it out with --chip {PORTABLE}")
    return True


def chosen_plans(args: Namespace, scheme: Scheme) -> list[Plan]:
    """One, but for an Arduino library of several chips."""
    if args.format == "arduino" and args.boot_section:
        raise InputError("--boot-section goes with --format make or cmake")
    if args.format == "arduino" and not args.chip:
        return arduino_plans(scheme, options.build_options(args))
    return [options.chosen_plan(args, scheme)]
