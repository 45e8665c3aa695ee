"""Sign an application for `mqavr update`, with KEY.sk or with the key that a token keeps."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from mqavr.cli import loader, options, passphrases, secret_input
from mqavr.cli.output import note, progress_bar
from mqavr.errors import InputError
from mqavr.files import Output, check_writable, is_stream, write_files
from mqavr.keys import Key, PublicKey, SecretKey
from mqavr.loader.application import read_application
from mqavr.loader.image import Image, make_image
from mqavr.loader.layout import FORMAT, HEADER_BYTES, Layout
from mqavr.loader.names import parse_version, product_of, version_name
from mqavr.loader.ports import loader_board
from mqavr.outputs import check_output
from mqavr.targets import HOST, sign


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "key", metavar="KEY", nargs="?", help="KEY.sk; with --target, KEY.pk or nothing"
    )
    parser.add_argument("application", metavar="APP", help="an ELF, Intel HEX or binary file")
    parser.add_argument(
        "--version", required=True, help="a number, or 1.2.3; higher for each release"
    )
    loader.add_product(parser, required=True)
    parser.add_argument(
        "--format",
        type=int,
        choices=HEADER_BYTES,
        default=FORMAT,
        help=f"1 for a loader that knows no products (default: {FORMAT})",
    )
    parser.add_argument("-o", "--output", metavar="IMAGE", required=True, type=Path)
    parser.add_argument(
        "--next-key", metavar="KEY.pk", help="the only key to accept once this image is confirmed"
    )
    parser.add_argument("--target", metavar="PORT", help="sign with the key that this token keeps")
    parser.add_argument("--baud", type=options.positive, help="the token's rate")
    parser.add_argument("--trace", action="store_true", help="log each frame, without secrets")
    passphrases.add_passphrase_file(parser)


def run(args: Namespace) -> int:
    version = parse_version(args.version)
    key = None if args.key is None else passphrases.load_key(args, Key, args.key)
    next_key = None if args.next_key is None else PublicKey.load(args.next_key)
    inputs = [args.key, args.application, args.next_key, *secret_input.files(args)]
    for each in (key, next_key):
        check_output(args.output, inputs, each)
    check_writable(args.output, force=True)

    if isinstance(key, SecretKey):
        if args.target not in (None, HOST):
            raise InputError("a token signs with its own key; give KEY.pk, or leave --target out")
        public = key.public_key()
        image = _make(args, version, public, lambda text: sign(key, text), next_key)
    elif args.target is None:
        raise InputError("give KEY.sk, or the --target PORT of a token that keeps the secret key")
    else:
        assert key is None or isinstance(key, PublicKey)
        image, public = _sign_with_token(args, version, key, next_key)

    output = Output(args.output, bytes(image))
    write_files(output, force=True, last_check=lambda: check_output(args.output))
    if not is_stream(args.output):
        handover = f", next key id {next_key.key_id.hex()}" if next_key else ""
        product = f" of {image.header.product}" if image.header.product else ""
        print(
            f"wrote {args.output}: version {version_name(version)}{product}, {len(image.code):,} "
            f"bytes for the {image.header.chip_name}, "
            f"{public.set_name}, key id {public.key_id.hex()}{handover}"
        )
    return 0


def _make(
    args: Namespace,
    version: int,
    public: PublicKey,
    signature_of: Callable[[bytes], bytes],
    next_key: PublicKey | None,
) -> Image:
    board = loader_board(args.board)
    layout = Layout(public.set_name, board.chip, format=args.format)
    if args.format == 1 and args.product is not None:
        raise InputError("format 1 has no product; leave --product or --format out")
    product = None if args.format == 1 else product_of(board, args.product)
    code, remarks = read_application(args.application, layout)
    if len(code) > layout.slot_bytes and layout.places.two_slots:
        remarks.append(
            f"over {layout.slot_bytes:,} bytes, this application takes both slots: an update "
            "overwrites the old one, and cannot fall back on it"
        )
    for remark in remarks:
        note(f"note: {remark}")
    return make_image(code, version, layout, product, public, signature_of, next_key)


def _sign_with_token(
    args: Namespace, version: int, named: PublicKey | None, next_key: PublicKey | None
) -> tuple[Image, PublicKey]:
    scheme = named.scheme if named else None
    with progress_bar() as bar, options.open_token(args, scheme, bar) as token:
        public = named or token.public_key()
        check_output(args.output, key=public)

        def signature_of(header: bytes) -> bytes:
            return token.sign_provisioned(header, public.key_id).signature

        return _make(args, version, public, signature_of, next_key), public
