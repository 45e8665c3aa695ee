from dataclasses import replace

import pytest

from mqavr.bench import report
from mqavr.bench.figures import Figures
from mqavr.bench.goals import limits
from mqavr.plans import plan_for
from support.command_line import succeed
from tools import demo
from tools.benchmark import __main__ as make_bench
from tools.benchmark import pages, plot, store

NAME = "uov-21-28"
CONTRACT = (
    "sign_core sign_total verify_core verify_total sign_ram verify_ram code_bytes "
    "sk_bytes pk_bytes sig_bytes"
)


@pytest.fixture(scope="module")
def stored():
    return {name: result.figures for name, result in store.load().items()}


def stale_files(measured):
    stale = [
        path.name
        for path, text in pages.updated_pages(measured).items()
        if path.read_text(encoding="utf-8") != text
    ]
    if plot.data_stamp(measured) not in plot.PLOT_PATH.read_text(encoding="utf-8"):
        stale.append(plot.PLOT_PATH.name)
    return stale


def test_table_plot_and_headline_follow_from_the_stored_figures(stored):
    assert stale_files(stored) == [], "run `make bench`"


def test_a_changed_figure_makes_all_three_stale(stored):
    changed = {**stored, NAME: replace(stored[NAME], sign_core=stored[NAME].sign_core + 1)}
    assert stale_files(changed) == ["benchmark.md", "README.md", "benchmark.svg"]


def test_bench_gives_the_stored_figures(stored):
    (row,) = succeed("bench", NAME, "--json").json()
    assert row["set"] == NAME and row["messages"] >= 16
    for name in CONTRACT.split():
        assert row[name] == pytest.approx(getattr(stored[NAME], name), rel=0.05), name
    assert row["sign_online"] < row["sign_core"] < row["sign_total"] < row["sign_core_portable"]
    assert row["verify_core"] < row["verify_total"] < row["verify_core_portable"]


def test_an_unchanged_image_is_not_measured_again(stored, monkeypatch):
    measured = []
    monkeypatch.setattr(make_bench, "measure_set", measured.append)
    current = store.Result(store.fingerprint(NAME), stored[NAME])
    assert make_bench.refresh({NAME: current}, NAME)[1] == current and measured == []
    make_bench.refresh({NAME: replace(current, fingerprint="of another image")}, NAME)
    assert [plan.name for plan in measured] == [NAME]


def test_a_target_is_met_up_to_its_limit():
    limit = limits(plan_for(NAME))["verify_core"]
    for cycles, verdict in [(limit, "met"), (limit + 1, "missed")]:
        figures = Figures(NAME, 1, 1, 1, messages=16, verify_core=cycles)
        assert f"{limit:,} {verdict}" in report.lines(figures)[-1].cells()


def test_every_target_shows_in_the_table(stored):
    for name, figures in stored.items():
        text = " ".join(cell for line in report.lines(figures) for cell in line.cells())
        for goal in report.goals(figures).values():
            assert str(goal) in text, (name, goal.figure)


def test_a_row_that_cannot_exist_says_why():
    line = report.lines(Figures("dualmodems-toy", 1, 1, 1, messages=16))[0]
    assert line.cycles is None and line.notes == [plan_for("dualmodems-toy").sign_refusal]


@pytest.mark.parametrize("operation", ["sign", "verify"])
def test_the_profile_adds_up_to_the_counted_cycles(operation):
    profile = succeed("profile", NAME, operation, "--json").json()
    assert sum(profile["functions"].values()) == pytest.approx(profile["cycles_total"], rel=0.01)
    busiest = next(iter(profile["functions"]))
    assert busiest in succeed("profile", NAME, operation).out.splitlines()[1]


def test_the_demo_runs(tmp_path, capfd):
    demo.main(tmp_path / "demo")
    printed = capfd.readouterr().out
    assert printed.count("\ninvalid: ") == len(demo.DEMO_SETS)
    assert "1,615,000" in printed
