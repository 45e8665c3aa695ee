"""The simulator's files depend on each other one way, and on POSIX alone."""

import graphlib
import re
import subprocess
import sys

import pytest

from mqavr.chips import CHIPS
from mqavr.simulator.process import compile_command, sources
from mqavr.toolchain import source_dir

SIM = source_dir("sim")
LAYERS = {
    "base": 0,
    "cpu": 1,
    "peripherals": 1,
    "chips": 2,
    "machine": 3,
    "analysis": 4,
    "control": 5,
}
POSIX_HEADERS = {
    "errno", "fcntl", "inttypes", "limits", "math", "signal", "stdarg", "stdbool", "stddef",
    "stdint", "stdio", "stdlib", "string", "termios", "time", "unistd", "poll", "arpa/inet",
    "netinet/in", "netinet/tcp", "sys/mman", "sys/select", "sys/socket", "sys/stat", "sys/types",
}  # fmt: skip
LIBRARY_HEADERS = {"gelf", "simavr/sim_avr", "simavr/sim_core"}


def offences(uses):
    """Where a file uses one that is in another folder and not below it, or files use each other."""
    found = []
    for user, used in uses.items():
        for other in sorted(used):
            upper, lower = user.split("/")[0], other.split("/")[0]
            if upper != lower and LAYERS[upper] <= LAYERS[lower]:
                found.append(f"{user} uses {other}")
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        found.append(f"a cycle: {', '.join(sorted(set(error.args[1])))}")
    return found


def name_of(path):
    return path.relative_to(SIM).as_posix()


def test_includes_point_down():
    files = {name_of(path): path.read_text() for path in SIM.rglob("*.[ch]")}
    includes = {name: set(re.findall(r'#include "(.*)"', text)) for name, text in files.items()}
    assert offences(includes) == []
    system = set(re.findall(r"#include <(.*)\.h>", "".join(files.values())))
    assert system <= POSIX_HEADERS | LIBRARY_HEADERS


@pytest.mark.parametrize("name", ["atxmega128a1", "atmega2560", "avr128da48"])
def test_calls_point_down_and_nothing_warns(name, tmp_path):
    """-D_XOPEN_SOURCE hides what only Linux has, so a call of that would be a warning here."""
    chip = CHIPS[name]
    defined, needed = {}, {}
    for path in sources(chip):
        flags = ["-O0", "-Wall", "-Wextra", "-Werror", "-c", path, "-o", tmp_path / "file.o"]
        subprocess.run([*compile_command(chip), *flags], check=True)
        listing = subprocess.check_output(["nm", "-gP", tmp_path / "file.o"], text=True)
        for symbol, kind, *_ in map(str.split, listing.splitlines()):
            if kind == "U":
                needed.setdefault(name_of(path), set()).add(symbol)
            else:
                defined[symbol] = name_of(path)
    calls = {user: {defined[s] for s in used if s in defined} for user, used in needed.items()}
    assert "cpu/rare.c" in calls["cpu/core.c"]
    assert offences(calls) == []


def test_offences_are_noticed():
    uses = {"cpu/a.c": {"peripherals/b.c", "cpu/c.c"}, "cpu/c.c": {"cpu/a.c", "base/d.c"}}
    assert offences(uses) == ["cpu/a.c uses peripherals/b.c", "a cycle: cpu/a.c, cpu/c.c"]


def test_the_host_side_imports_without_posix_modules():
    """As on Windows, whose own standard library does not ask for them either."""
    script = """if True:
        import sys, subprocess, asyncio
        sys.modules.update(dict.fromkeys("fcntl termios pty tty resource pwd grp".split()))
        import mqavr.simulator, mqavr.simulator.calls, mqavr.simulator.taint
    """
    subprocess.run([sys.executable, "-c", script], check=True)
