"""Send an image from `mqavr image` to a device's loader. Run it again to resume."""

from argparse import ArgumentParser, Namespace

from mqavr.cli import options
from mqavr.cli.output import note, print_json, progress_bar
from mqavr.errors import InputError
from mqavr.loader.image import Image, content_hash
from mqavr.loader.protocol import Outcome
from mqavr.loader.update import CHANGED_CONTENT, WAIT_SECONDS, update, why_refused
from mqavr.targets import HOST, SIMULATOR


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE", help="a file from `mqavr image`")
    options.add_token(parser)
    parser.add_argument(
        "--wait",
        metavar="SECONDS",
        type=options.positive,
        default=WAIT_SECONDS,
        help=f"how long to look for the loader (default: {WAIT_SECONDS})",
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.target in (HOST, SIMULATOR):
        raise InputError(
            f"--target {args.target} has no loader; give the port of a board, "
            "or the one that `mqavr sim --hex FILE` prints"
        )
    image = Image.load(args.image)
    # The loader would find this only after it might have overwritten the old application.
    if content_hash(image.code) != image.header.content_hash:
        return _conclude(args, image, CHANGED_CONTENT, 0)
    with progress_bar() as bar:
        result = update(
            image,
            args.target,
            baud=args.baud,
            wait=args.wait,
            trace=note if args.trace else None,
            report=bar.of("image"),
            note=note,
        )
    if result.outcome != Outcome.INSTALLED:
        return _conclude(args, image, why_refused(image, result), result.bytes_sent)
    return _conclude(args, image, None, result.bytes_sent, falls_back=not result.in_place)


def _conclude(
    args: Namespace, image: Image, refusal: str | None, sent: int, falls_back: bool = False
) -> int:
    if args.json:
        print_json(
            {
                "installed": refusal is None,
                "version": image.header.version,
                "refused": refusal and refusal.partition(":")[0],
                "falls_back": falls_back,
                "bytes_sent": sent,
            }
        )
    if refusal:
        note(f"mqavr: {args.image} is refused for its {refusal}")
        return 1
    if not args.json:
        then = "the old application returns" if falls_back else "the loader waits for an image"
        print(
            f"installed version {image.header.version}; it is on trial: unless it confirms itself, "
            f"{then} at the next reset"
        )
    return 0
