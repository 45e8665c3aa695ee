"""The loader's figures. They are measured on every `make bench`, as they take seconds."""

import json
from dataclasses import asdict

from mqavr.bench.report import number
from mqavr.files import Output, write_files
from mqavr.loader.layout import LOADER_SETS
from mqavr.loader.simulated import LoaderFigures, measure
from tools.markdown import ROOT, table

RESULTS_PATH = ROOT / "docs" / "benchmark-updates.json"
_GOALS = {"check_seconds": 0.1, "install_seconds": 10, "flash_bytes": 16_384}


def refresh() -> None:
    rows = {
        name: {figure: round(value, 4) for figure, value in asdict(measure(name)).items()}
        for name in LOADER_SETS
    }
    write_files(Output(RESULTS_PATH, json.dumps(rows, indent=1).encode() + b"\n"), force=True)


def load() -> dict[str, LoaderFigures]:
    rows = json.loads(RESULTS_PATH.read_text())
    return {name: LoaderFigures(**row) for name, row in rows.items()}


def missed_goals() -> list[str]:
    return [
        f"the loader of {name}: {figure} is {getattr(figures, figure):,}; we aim at {limit:,}"
        for name, figures in load().items()
        for figure, limit in _GOALS.items()
        if getattr(figures, figure) > limit
    ]


def as_table() -> str:
    rows = [
        [
            f"`{name}`",
            number(figures.flash_bytes),
            number(figures.image_bytes),
            f"{figures.wire_seconds:.1f}",
            f"{figures.install_seconds:.1f}",
            f"{1000 * figures.check_seconds:.0f}",
        ]
        for name, figures in load().items()
    ]
    headings = ["Set", "Loader", "Image", "Wire, s", "Installing, s", "Check at reset, ms"]
    return table(headings, rows, range(1, len(headings)))
