"""Measure the sets whose firmware changed, then rewrite the table, the plot and the headline."""

import argparse
import functools
import sys
import time

from mqavr.bench import report
from mqavr.bench.measure import measure_set
from mqavr.errors import MqavrError
from mqavr.parallel import for_each_set
from mqavr.plans import plan_for
from mqavr.sets import SETS, find_set
from tools.benchmark import pages, plot, store


def refresh(reusable: dict[str, store.Result], name: str) -> tuple[str, store.Result | None, str]:
    """A set's current result, and how it came about. One set's failure spares the others."""
    started = time.monotonic()
    try:
        fingerprint = store.fingerprint(name)
        if name in reusable and reusable[name].fingerprint == fingerprint:
            return name, reusable[name], "unchanged"
        result = store.Result(fingerprint, measure_set(plan_for(name)))
    except MqavrError as error:
        return name, None, f"FAILED: {error}"
    return name, result, f"measured in {time.monotonic() - started:.0f} s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="default: all but the slow ones")
    parser.add_argument("--fresh", action="store_true", help="measure unchanged sets too")
    parser.add_argument("--pages-only", action="store_true", help="measure nothing")
    args = parser.parse_args()
    names = [find_set(name).name for name in args.sets] or [n for n in SETS if not SETS[n].slow]
    # The longest jobs go first, so that no core waits at the end.
    names.sort(key=lambda name: -plan_for(name).public_layout_bytes)

    results = store.load()
    job = functools.partial(refresh, {} if args.fresh else dict(results))
    failed = False
    outcomes = for_each_set(job, [] if args.pages_only else names)
    for done, (name, result, how) in enumerate(outcomes, 1):
        print(f"[{done}/{len(names)}] {name}: {how}", flush=True)
        failed |= result is None
        if result:
            results[name] = result
            store.save(results)

    measured = {name: results[name].figures for name in SETS if name in results}
    plot.draw(measured)
    for path, text in pages.updated_pages(measured).items():
        path.write_text(text, encoding="utf-8")
    for name, figures in measured.items():
        for goal in report.goals(figures).values():
            if not goal.met:
                print(f"{name}: {goal.figure} is {report.number(goal.measured)}, target {goal}")
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except MqavrError as error:
        sys.exit(str(error))
