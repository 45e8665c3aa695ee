"""What commands print: results on standard output, notes and progress on standard error."""

import json
import multiprocessing
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from mqavr.chips import DEFAULT_CHIP
from mqavr.schemes.base import Progress
from mqavr.targets import Cost

if TYPE_CHECKING:
    from tqdm import tqdm


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[str]], right_aligned: range = range(0)) -> None:
    """Print rows in columns, the first row being the headings."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(width) if index in right_aligned else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(cells).rstrip())


def describe_cycles(cycles: int, hz: int = DEFAULT_CHIP.hz) -> str:
    return f"{cycles:,} cycles ({1000 * cycles / hz:,.1f} ms at {hz // 10**6} MHz)"


def print_cost(cost: Cost | None) -> None:
    if cost is None:
        return
    print(f"  core       {describe_cycles(cost.cycles_core, cost.hz)}")
    print(f"  with hash  {describe_cycles(cost.cycles_total, cost.hz)}")
    if cost.cycles_key_check:
        print(f"  key check  {describe_cycles(cost.cycles_key_check, cost.hz)}")
    if cost.wire_seconds:
        print(f"  wire       {cost.wire_seconds:,.2f} s")


def cost_fields(cost: Cost | None) -> dict[str, object]:
    """The cycle counts for --json; null where no device ran."""
    return {
        "cycles_core": cost and cost.cycles_core,
        "cycles_total": cost and cost.cycles_total,
    }


class ProgressBar:
    """One bar at a time, on a terminal only, and only for work that takes over a second."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        # Workers share one terminal, on which their bars would overwrite each other.
        self._visible = sys.stderr.isatty() and multiprocessing.parent_process() is None
        self._what = ""
        self._bar: tqdm[NoReturn] | None = None

    def show(self, what: str, done: int, total: int | None) -> None:
        if not self._visible:
            return
        if self._bar is None or what != self._what or done < self._bar.n:
            from tqdm import tqdm

            self.close()
            self._what = what
            self._bar = tqdm(desc=what, unit=self._unit, unit_scale=True, delay=1, leave=False)
        self._bar.total = total or None
        self._bar.update(done - self._bar.n)

    def from_device(self, what: str, done: int, total: int | None) -> None:
        """The device does not know a message's length; whoever reads the file reports on that."""
        if total is not None:
            self.show(what, done, total)

    def of(self, what: str) -> Progress:
        return lambda done, total: self.show(what, done, total)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


@contextmanager
def progress_bar(unit: str = "B") -> Iterator[ProgressBar]:
    bar = ProgressBar(unit)
    try:
        yield bar
    finally:
        bar.close()
