"""Write a key in another form. A file with a secret key is readable by its owner alone."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.cli import device_keypair, library_options, options, passphrases, secret_input
from mqavr.cli.output import note
from mqavr.errors import InputError
from mqavr.files import Output, write_files
from mqavr.keys import Key, identifiers
from mqavr.outputs import OutputGuard, check_output, holds
from mqavr.plans import Plan
from mqavr.sdk.key_source import (
    flash_bytes,
    key_header,
    key_source,
    public_layout,
    source_is_secret,
)
from mqavr.sdk.portable import portable_key_source
from mqavr.sets import find_set


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", type=Path, nargs="?", help="a .sk or .pk file")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--raw", action="store_true", help="the bare key, as `mqavr import` reads it")
    form.add_argument("--pem", action="store_true", help="SubjectPublicKeyInfo or PKCS#8, as text")
    form.add_argument("--der", action="store_true", help="the same as bytes")
    form.add_argument("--c", action="store_true", help="C source for a library from `mqavr sdk`")
    form.add_argument("--layout", action="store_true", help="a public key as that library reads it")
    parser.add_argument(
        "--name", help="with --c: the function (default: load_public_key or so, after any --prefix)"
    )
    parser.add_argument(
        "--for",
        dest="library",
        choices=identifiers.LIBRARIES,
        help="with --pem or --der: whose identifiers (default: the first that has the set)",
    )
    passphrases.add_passphrase_file(parser)
    parser.add_argument("--expanded", action="store_true", help="the expanded raw form")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    options.add_force(parser, "an existing file")
    options.add_optional_token(parser, "in place of KEY, the public key of this device")
    library_options.add(parser)
    parser.epilog = f"{parser.epilog}. Give --c and --layout the options that `mqavr sdk` had"


def run(args: Namespace) -> int:
    _check_usage(args)
    OutputGuard([args.key, *secret_input.files(args)]).check_is_no_input(args.output)
    key: Key
    if args.key is None:
        if not args.force:  # which would not help here, and so must not be advised
            check_output(args.output)
        key = device_keypair.read_public_key(args)
    else:
        key = passphrases.load_key(args, Key, args.key)
    for_avr = (args.c or args.layout) and not library_options.is_portable(args)
    plans = _plans(args, key) if for_avr else []
    output = _exported(args, key, plans)
    if not holds(args.output, output.content):
        check_output(args.output, key=key)
    write_files(output, force=args.force)
    size = f"{len(output.content):,} bytes"
    if args.c:
        taken = (
            f"{flash_bytes(key, plans[0]):,} bytes of flash"
            if plans
            else f"{len(key.data):,} bytes"
        )
        size = f"which takes {taken}"
        if header := key_header(key, args.hardened, args.output, args.name, args.prefix):
            write_files(header, force=True)
            note(f"wrote {header.path}: its declaration")
        if warning := find_set(key.set_name).warning:
            note(f"warning: {warning}")
    elif args.pem or args.der:
        size += f", for {identifiers.library_for(key.set_name, args.library)}"
    what = "private check key" if args.check_bits and key.kind == "public" else f"{key.kind} key"
    note(f"wrote {args.output}: {what} of {key.set_name}, {size}")
    return 0


def _check_usage(args: Namespace) -> None:
    for_library = args.c or args.layout
    has_form = for_library or args.raw or args.pem or args.der
    rules = {
        "give either a KEY file or --target PORT": (args.key is None) == (args.target is None),
        "choose a form: --raw, --pem, --der, --c or --layout": args.key and not has_form,
        "--expanded goes with --raw": args.expanded and not args.raw,
        "--name goes with --c": args.name is not None and not args.c,
        "--for goes with --pem or --der": args.library and not (args.pem or args.der),
    }
    for option in library_options.given(args):
        if not option.startswith("--chip"):
            rules[f"{option.split()[0]} goes with --c or --layout"] = not for_library
    if args.layout and library_options.is_portable(args):
        raise InputError("the library of --chip portable reads the key as --raw writes it")
    for rule, broken in rules.items():
        if broken:
            raise InputError(rule)


def _plans(args: Namespace, key: Key) -> list[Plan]:
    """Those of the library that can use the key, or else one that says why not."""
    plans = library_options.chosen_plans(args, key.scheme)
    return [plan for plan in plans if key.kind == "public" or plan.can_sign] or plans[:1]


def _exported(args: Namespace, key: Key, plans: list[Plan]) -> Output:
    """`plans` are those of a library for an AVR."""
    private = key.kind == "secret" or bool(args.check_bits)
    if args.c and not plans:
        content = portable_key_source(key, args.name, args.prefix).encode()
    elif args.c:
        content = key_source(key, plans, args.name, args.prefix).encode()
        private |= any(source_is_secret(key, plan) for plan in plans)
    elif args.layout:
        content = public_layout(key, plans[0])
    elif args.raw:
        content = key.to_raw(args.expanded)
    elif args.pem or args.der:
        content = (key.to_pem if args.pem else key.to_der)(args.library)
    else:
        return key.as_output(args.output)
    return Output(args.output, content, private=private)
