"""docs/benchmark.svg: the advised sets beside the peers."""

import hashlib
from typing import TYPE_CHECKING, Any

from tools.benchmark.tables import Results, Rival, rivals
from tools.markdown import ROOT

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOT_PATH = ROOT / "docs" / "benchmark.svg"

_COLOURS = {"mqavr": "#0072b2", "other post-quantum": "#e69f00", "elliptic curve": "#999999"}


def data_stamp(results: Results) -> str:
    """Stands in the plot's metadata, so that a test can tell a stale plot without drawing it."""
    return f"data {hashlib.sha256(repr(rivals(results)).encode()).hexdigest()[:16]}"


def draw(results: Results) -> None:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    style: Any = {"svg.hashsalt": "mqavr", "svg.fonttype": "none", "font.size": 9}
    with matplotlib.rc_context(style):
        figure = Figure(figsize=(11, 3.9), layout="constrained")
        for axes, operation in zip(figure.subplots(1, 2), ("sign", "verify"), strict=True):
            _draw_panel(axes, operation, rivals(results))
        keys = [Patch(color=colour, label=kind) for kind, colour in _COLOURS.items()]
        figure.legend(handles=keys, ncols=3, loc="outside upper center", frameon=False)
        figure.savefig(PLOT_PATH, metadata={"Date": None, "Description": data_stamp(results)})


def _draw_panel(axes: "Axes", operation: str, rows: list[Rival]) -> None:
    rows = [row for row in rows if getattr(row, operation)]
    rows.sort(key=lambda row: -getattr(row, operation))
    millions = [getattr(row, operation) / 1e6 for row in rows]
    bars = axes.barh([row.name for row in rows], millions, color=[_colour(row) for row in rows])
    axes.bar_label(bars, fmt="%.2f", padding=2)
    axes.margins(x=0.12, y=0.02)
    axes.set_xlabel(f"million cycles to {operation}, with hashing")
    axes.spines[["top", "right"]].set_visible(False)


def _colour(row: Rival) -> str:
    kind = "other post-quantum" if row.post_quantum else "elliptic curve"
    return _COLOURS["mqavr" if row.ours else kind]
