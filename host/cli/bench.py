"""Count the cycles and the memory that signing and verification take on a device."""

import functools
from argparse import ArgumentParser, Namespace

from mqavr.bench import report
from mqavr.bench.figures import Figures
from mqavr.bench.measure import measure_set
from mqavr.cli import options
from mqavr.cli.output import note, print_json, print_table, progress_bar
from mqavr.errors import InputError
from mqavr.parallel import for_each_set
from mqavr.targets import HOST


def configure(parser: ArgumentParser) -> None:
    options.add_sets(parser)
    options.add_target(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.target == HOST:
        raise InputError("the host has no AVR cycles to count; use --target sim or a port")
    with progress_bar() as bar:
        names = options.chosen_sets(args, bar)
    measured: dict[str, Figures] = {}
    for figures in for_each_set(functools.partial(_measure, args), names):
        measured[figures.set] = figures
        if len(names) > 1:
            note(f"[{len(measured)}/{len(names)}] {figures.set}")

    if args.json:
        print_json([report.as_object(measured[name]) for name in names])
    else:
        rows = [line.cells() for name in names for line in report.lines(measured[name])]
        print_table([report.HEADINGS, *rows], report.NUMERIC_COLUMNS)
    return 0


def _measure(args: Namespace, name: str) -> Figures:
    with progress_bar(unit="message") as bar:
        return measure_set(
            options.target_plan(args, name),
            args.target,
            baud=args.baud,
            trace=note if args.trace else None,
            progress=bar.of(name),
        )
