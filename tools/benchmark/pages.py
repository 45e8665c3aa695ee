"""The generated blocks of docs/benchmark.md and README.md."""

from collections.abc import Mapping
from pathlib import Path

from mqavr.bench import report
from mqavr.bench.figures import Figures
from mqavr.bench.published import PUBLISHED
from mqavr.bench.report import milliseconds, number, ratio
from mqavr.plans import plan_for
from mqavr.sets import SETS
from tools.benchmark import solvers
from tools.benchmark.elliptic import COMPARISONS
from tools.markdown import ROOT, table, with_block

HEADLINE_SETS = (
    "uov-ip",
    "uov-is",
    "uov-21-28",
    "uov-21-28-seed",
    "uov01-21-28",
    "rainbow-15-10-10",
    "entts-5-20-28",
)


def updated_pages(measured: Mapping[str, Figures]) -> dict[Path, str]:
    """Each page as it should read."""
    blocks = {
        ROOT / "docs" / "benchmark.md": {"results": _results(measured), "solvers": _solvers()},
        ROOT / "README.md": {"headline": _headline(measured)},
    }
    pages = {}
    for path, contents in blocks.items():
        pages[path] = path.read_text(encoding="utf-8")
        for marker, content in contents.items():
            pages[path] = with_block(pages[path], marker, content)
    return pages


def _solvers() -> str:
    rows = [[str(size), *map(number, solvers.cycles_of(size))] for size in solvers.SIZES]
    return table(["Unknowns", "LU", "Blocks"], rows, range(3))


def _results(measured: Mapping[str, Figures]) -> str:
    lines: list[report.Line] = []
    for name in SETS:
        if name in measured:
            lines += report.lines(measured[name])
        elif plan_for(name).verify_refusal:
            lines += report.lines(Figures(name, 0, 0, 0, messages=0))
        else:
            lines.append(report.Line(name, "", None, notes=[f"run `make bench SETS={name}`"]))
    for other in COMPARISONS:
        lines += [
            report.Line(other.name, "sign", None, published=other.sign, notes=[other.source]),
            report.Line(other.name, "verify", None, published=other.verify),
        ]
    results = table(report.HEADINGS, (line.cells() for line in lines), report.NUMERIC_COLUMNS)
    return "\n\n".join([_target_summary(measured), results, _sources()])


def _target_summary(measured: Mapping[str, Figures]) -> str:
    goals = [goal for figures in measured.values() for goal in report.goals(figures).values()]
    return f"Of {len(goals)} targets, {sum(goal.met for goal in goals)} are met."


def _sources() -> str:
    sets_by_source: dict[str, list[str]] = {}
    for name in SETS:
        if name in PUBLISHED:
            sets_by_source.setdefault(PUBLISHED[name].source, []).append(name)
    items = (f"- {source}: {', '.join(names)}" for source, names in sets_by_source.items())
    return "Sources of the published figures:\n\n" + "\n".join(items)


def _headline(measured: Mapping[str, Figures]) -> str:
    rows = []
    for name in HEADLINE_SETS:
        if figures := measured.get(name):
            published = PUBLISHED.get(name)
            rows.append(
                [
                    f"`{name}`",
                    *_timing(figures.sign_core, published.sign if published else None),
                    *_timing(figures.verify_core, published.verify if published else None),
                ]
            )
    rows += [
        [f"{other.name}, published", *_timing(other.sign), *_timing(other.verify)]
        for other in COMPARISONS
    ]
    headings = ["Set", "Sign, cycles", "ms", "Speed-up", "Verify, cycles", "ms", "Speed-up"]
    return (
        f"{table(headings, rows, range(1, len(headings)))}\n\n"
        "Simulated ATxmega128A1 at 32 MHz, without message hashing. The speed-up is over the "
        "published\nimplementation; [the benchmark](docs/benchmark.md) has every set, the method "
        "and the sources.\n\n"
        "![Cycles to sign and to verify, by parameter set](docs/benchmark.svg)"
    )


def _timing(cycles: int | None, published: int | None = None) -> list[str]:
    return [number(cycles), milliseconds(cycles), ratio(published, cycles)]
