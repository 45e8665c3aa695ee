"""Write a key in another form. A file with a secret key is readable by its owner alone."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.cli import options
from mqavr.cli.output import note
from mqavr.errors import InputError
from mqavr.files import Output, write_files
from mqavr.keys import Key
from mqavr.sdk.key_source import key_source, public_layout, source_is_secret


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", type=Path, help="a .sk or .pk file")
    form = parser.add_mutually_exclusive_group(required=True)
    form.add_argument("--raw", action="store_true", help="the bare key, as `mqavr import` reads it")
    form.add_argument("--c", action="store_true", help="C source for a library from `mqavr sdk`")
    form.add_argument("--layout", action="store_true", help="a public key as that library reads it")
    parser.add_argument("--name", help="with --c: the function (default: load_public_key or so)")
    options.add_cache(parser)
    options.add_chip(parser)
    parser.add_argument("--expanded", action="store_true", help="the expanded raw form")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    options.add_force(parser, "an existing file")


def run(args: Namespace) -> int:
    key = Key.load(args.key)
    if args.output.is_file() and args.output.samefile(args.key):
        raise InputError(f"{args.output} is the key file itself; choose another name with -o")
    if (args.expanded and not args.raw) or (args.name and not args.c) or (args.cache and args.raw):
        raise InputError(
            "--expanded goes with --raw, --name with --c, --cache with --c or --layout"
        )
    plan, private = options.chosen_plan(args, key.scheme), key.kind == "secret"
    if args.c:
        content, private = key_source(key, plan, args.name).encode(), source_is_secret(key, plan)
    else:
        content = public_layout(key, plan) if args.layout else key.to_raw(args.expanded)
    write_files(Output(args.output, content, private=private), force=args.force)
    note(f"wrote {args.output}: {key.kind} key of {key.set_name}, {len(content):,} bytes")
    return 0
