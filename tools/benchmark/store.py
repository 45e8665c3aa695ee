"""docs/benchmark.json: each set's figures, and a fingerprint of what they were measured on."""

import hashlib
import json
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from mqavr.bench.figures import Figures
from mqavr.bench.measure import other_builds
from mqavr.device import build_firmware
from mqavr.files import Output, write_files
from mqavr.plans import plan_for
from mqavr.sets import SETS
from mqavr.toolchain import run_tool, source_dir, tree_digest
from tools.markdown import ROOT

RESULTS_PATH = ROOT / "docs" / "benchmark.json"

_METHOD_SOURCES = ("host/bench/figures.py", "host/bench/measure.py", "host/samples.py")


@dataclass(frozen=True)
class Result:
    fingerprint: str
    figures: Figures


def load() -> dict[str, Result]:
    """The stored results, of the sets that still exist."""
    rows = json.loads(RESULTS_PATH.read_text())
    return {
        row["set"]: Result(row.pop("fingerprint"), Figures(**row))
        for row in rows
        if row["set"] in SETS
    }


def save(results: dict[str, Result]) -> None:
    rows = [
        {
            **{key: value for key, value in asdict(result.figures).items() if value is not None},
            "fingerprint": result.fingerprint,
        }
        for name in SETS
        if (result := results.get(name))
    ]
    write_files(Output(RESULTS_PATH, json.dumps(rows, indent=1).encode() + b"\n"), force=True)


def fingerprint(name: str) -> str:
    """Changes with the set's images, the simulator, or the way of measuring."""
    digest = hashlib.sha256(tree_digest(source_dir("sim")).encode())
    for source in _METHOD_SOURCES:
        digest.update((ROOT / source).read_bytes())
    for plan in [plan_for(name), *other_builds(plan_for(name)).values()]:
        digest.update(_flash_content(build_firmware(plan)))
    return digest.hexdigest()[:16]


def _flash_content(elf: Path) -> bytes:
    """Without the debug data, which changes with any comment."""
    with tempfile.NamedTemporaryFile() as image:
        run_tool(["avr-objcopy", "-O", "ihex", elf, image.name], package="binutils-avr")
        return Path(image.name).read_bytes().replace(b"\r", b"")
