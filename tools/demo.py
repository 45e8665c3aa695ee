"""`make demo`: the command line at work on the simulated chip, in build/demo."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from mqavr.bench.peers import MEASURED
from mqavr.bench.published import PUBLISHED
from mqavr.bench.report import milliseconds, number, ratio
from mqavr.chips import DEFAULT_CHIP
from mqavr.cli.output import print_table
from tools.markdown import ROOT

DEMO_SETS = ("uov-ip", "mayo-2", "uov-21-28", "uov-21-28-seed")


def mqavr(folder: Path, command: str, expected_status: int = 0) -> str:
    """Run a command as the user would, and stop the demo if it ends otherwise than it should."""
    print(f"$ mqavr {command}", flush=True)
    argv = [sys.executable, "-m", "mqavr", *shlex.split(command)]
    result = subprocess.run(argv, cwd=folder, stdout=subprocess.PIPE, text=True)
    shown = json.dumps(json.loads(result.stdout)) + "\n" if _is_json(result) else result.stdout
    print(shown, end="", flush=True)
    if result.returncode != expected_status:
        raise SystemExit(f"the demo failed: exit status {result.returncode}, not {expected_status}")
    return result.stdout


def _is_json(result: subprocess.CompletedProcess[str]) -> bool:
    return result.stdout.startswith("{")


def show_set(folder: Path, name: str) -> list[list[str]]:
    """Go through one set, and return its rows of the closing table."""
    print(f"\n== {name}")
    mqavr(folder, f"keygen {name} --out {name}")
    signed = mqavr(folder, f"sign {name}.sk LICENSE -o {name}.sig --json")
    verified = mqavr(folder, f"verify {name}.pk LICENSE {name}.sig --json")
    mqavr(folder, f"verify {name}.pk LICENSE {name}.sig --target host")
    mqavr(folder, f"verify {name}.pk LICENSE.changed {name}.sig", expected_status=1)

    runs = {"sign": signed, "verify": verified}
    if name == "uov-ip":
        checked = mqavr(folder, f"verify {name}.pk LICENSE {name}.sig --check-bits 112 --json")
        runs["verify, check key"] = checked

    rows = []
    for operation, printed in runs.items():
        cycles = json.loads(printed)["cycles_core"]
        published = getattr(PUBLISHED.get(name), operation, None)
        time = milliseconds(cycles, DEFAULT_CHIP.hz)
        rows.append(
            [name, operation, number(cycles), time, number(published), ratio(published, cycles)]
        )
    return rows


def main(folder: Path = ROOT / "build" / "demo") -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    text = (ROOT / "LICENSE").read_bytes()
    (folder / "LICENSE").write_bytes(text)
    (folder / "LICENSE.changed").write_bytes(text.replace(b"free of charge", b"for a high fee"))
    print(f"Signing LICENSE on a simulated ATxmega128A1, in {folder}.")
    print("The first use of a set builds its firmware.")

    rows = [row for name in DEMO_SETS for row in show_set(folder, name)]
    print("\n== Core cycles of these runs, beside the published ones")
    headings = ["set", "operation", "cycles", "ms at 32 MHz", "published", "speed-up"]
    print_table([headings, *rows], right_aligned=range(2, len(headings)))
    print("\n== Other signatures on this simulated chip, with the hashing of 32 bytes")
    peers = [[peer.name, number(peer.sign), number(peer.verify)] for peer in MEASURED]
    print_table([["scheme", "sign", "verify"], *peers], right_aligned=range(1, 3))
    print("\ndocs/benchmark.md has every set and the sources. Next: .venv/bin/mqavr --help")


if __name__ == "__main__":
    main()
