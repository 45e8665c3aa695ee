"""Hold a target against the Python reference's answers. The exit status is 1 if any differs."""

import functools
from argparse import ArgumentParser, Namespace

from mqavr import kat
from mqavr.cli import options
from mqavr.cli.output import progress_bar
from mqavr.parallel import for_each_set
from mqavr.sets import SETS
from mqavr.targets import HOST


def configure(parser: ArgumentParser) -> None:
    options.add_sets(parser)
    options.add_target(parser)


def run(args: Namespace) -> int:
    with progress_bar() as bar:
        names = options.chosen_sets(args, bar)
    failed = 0
    for name, problems in for_each_set(functools.partial(_check, args), names):
        verdict = "FAILED" if problems else "ok" + _limits(args, name)
        print(f"{name:<{max(map(len, names))}}  {verdict}", *problems, sep="\n    ", flush=True)
        failed += bool(problems)
    print(f"{len(names) - failed} of {len(names)} sets match on {args.target}")
    return 1 if failed else 0


def _check(args: Namespace, name: str) -> tuple[str, list[str]]:
    with progress_bar() as bar, options.open_target(args, SETS[name].scheme, bar) as target:
        return name, kat.check(target, kat.known_answers(name))


def _limits(args: Namespace, name: str) -> str:
    signs = args.target == HOST or options.chosen_plan(args, name).can_sign
    return "" if signs else " (the device only verifies)"
