"""Count the cycles and the memory that signing and verification take on a device."""

import functools
from argparse import ArgumentParser, Namespace

from mqavr.bench import against, report
from mqavr.bench.figures import Figures
from mqavr.bench.measure import measure_set
from mqavr.cli import options, pins
from mqavr.cli.output import note, print_json, print_table, progress_bar
from mqavr.errors import InputError
from mqavr.parallel import for_each_set
from mqavr.plans import Plan
from mqavr.targets import HOST, SIMULATOR


def configure(parser: ArgumentParser) -> None:
    options.add_sets(parser)
    options.add_target(parser, on_host=False)
    options.add_check_bits(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print every figure as JSON")
    form.add_argument("--csv", action="store_true", help="print every figure as CSV")
    form.add_argument("--against", metavar="FILE", help="show the change from such a run")


def run(args: Namespace) -> int:
    if args.target == HOST:
        raise InputError("the host has no AVR cycles to count; use --target sim or a port")
    earlier = None if args.against is None else against.read_run(args.against)
    with progress_bar() as bar:
        names = options.chosen_sets(args, bar)
    found: dict[str, tuple[Figures, Plan]] = {}
    for figures, plan in for_each_set(functools.partial(_measure, args), names):
        found[figures.set] = figures, plan
        if len(names) > 1:
            note(f"[{len(found)}/{len(names)}] {figures.set}")
    measured, plans = [found[name][0] for name in names], [found[name][1] for name in names]

    if args.json:
        print_json(list(map(report.as_object, measured, plans)))
    elif args.csv:
        print(report.as_csv(measured), end="")
    elif earlier is not None:
        _print_changes(args.against, earlier, measured)
    else:
        rows = [line.cells() for lines in map(report.lines, measured, plans) for line in lines]
        print_table([report.HEADINGS, *rows], report.NUMERIC_COLUMNS)
        chip, where = plans[0].chip, "simulated " * (args.target == SIMULATOR)
        print(f"Core cycles on the {where}{chip.title} at {chip.hz // 10**6} MHz; sizes in bytes.")
    return 0


def _print_changes(label: str, earlier: against.Run, measured: list[Figures]) -> None:
    for figures in measured:
        if (figures.set, figures.chip, figures.unchecked) not in earlier:
            note(f"{label} has no figures of {figures.set} on the {figures.chip}")
    rows = [change.cells() for each in measured for change in against.changes(earlier, each)]
    print_table([["Set", "Figure", "Before", "Now", "Change"], *rows], range(2, 5))


def _measure(args: Namespace, name: str) -> tuple[Figures, Plan]:
    with progress_bar(unit="message") as bar:
        return measure_set(
            options.target_plan(args, name),
            args.target,
            baud=args.baud,
            trace=note if args.trace else None,
            progress=bar.of(name),
            pin=pins.source(args),
            ask_for_button=note,
        )
