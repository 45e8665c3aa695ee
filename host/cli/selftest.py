"""Try on a board what the firmware and the simulator assume of the chip, and print a report.

Keys and the signature counter stay as they are. Exit 1 means that something differs."""

from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from mqavr.cli import options, secret_input
from mqavr.cli.output import ProgressBar, print_json, print_table, progress_bar
from mqavr.device import Device, open_device
from mqavr.device.selftest import SelfTest
from mqavr.errors import InputError
from mqavr.files import Output, check_writable, write_files
from mqavr.outputs import check_output
from mqavr.targets import HOST, SIMULATOR

_SET_THAT_FITS_EVERY_CHIP = "uov-21-28-seed"


def configure(parser: ArgumentParser) -> None:
    options.add_optional_token(parser, "sim (default), or a board")
    options.add_chip(parser)
    options.add_json(parser)
    parser.add_argument(
        "--samples",
        metavar="N",
        type=options.positive,
        help="dump N raw samples of RC jitter instead",
    )
    parser.add_argument("-o", dest="output", metavar="FILE", type=Path, help="where --samples go")


def run(args: Namespace) -> int:
    if args.output and not args.samples:
        raise InputError("-o names the file for raw samples; add --samples N")
    if args.output:
        check_output(args.output, secret_input.files(args))
        check_writable(args.output, force=True)
    with progress_bar() as bar, _open(args, bar) as device:
        test = SelfTest(device)
        if args.samples:
            lines = "".join(f"{period}\n" for period in test.periods(args.samples))
            write_files(Output(args.output or Path("-"), lines.encode()), force=True)
            return 0
        info, findings = device.info(), test.findings()
        about = {
            "mqavr": version("mqavr"),
            "chip": test.chip.name,
            "revision": test.revision,
            "board": "simulator" if device.simulator else info.board,
            "set": device.plan.name,
        }
    differing = sum(finding.outcome == "differs" for finding in findings)
    if args.json:
        print_json({**about, "findings": [asdict(finding) for finding in findings]})
    else:
        print(", ".join(f"{name} {value}" for name, value in about.items() if value))
        print_table([[each.outcome, each.subject, each.seen] for each in findings])
        print(f"{differing} of {len(findings)} differ" if differing else "nothing differs")
    return int(differing > 0)


def _open(args: Namespace, bar: ProgressBar) -> AbstractContextManager[Device]:
    if args.target == HOST:
        raise InputError("the self-test tries a chip; give --target a board's port, or sim")
    if args.target not in (None, SIMULATOR):
        return options.open_token(args, None, bar)
    chip = options.chosen_chip(args)
    if not chip.runs_application:
        raise InputError(
            f"the self-test is part of the token's firmware, which the {chip.title} does not "
            "run; choose another --chip, from `mqavr chips`"
        )
    return open_device(options.chosen_plan(args, _SET_THAT_FITS_EVERY_CHIP), baud=args.baud)
