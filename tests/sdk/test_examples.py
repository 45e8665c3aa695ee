"""The examples, built by their own Makefiles and run in the simulator."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from mqavr.simulator import Simulator
from support.command_line import served_simulator, succeed

ROOT = Path(__file__).resolve().parents[2]


def make(folder, *arguments):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["make", "-C", folder, "CPPFLAGS=-Werror", f"PYTHON={sys.executable}", *arguments]
    result = subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


def test_the_sensor_signs_its_readings(tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "sensor", tmp_path / "sensor")
    make(folder)
    succeed("keygen", "uov-ip", "--out", folder / "other")
    with served_simulator("--elf", folder / "firmware.elf") as port:
        genuine, other = (
            subprocess.run(
                [sys.executable, "read_sensor.py", key, port],
                cwd=folder,
                capture_output=True,
                text=True,
            )
            for key in ("sensor.pk", "other.pk")
        )
    assert re.fullmatch(r"\d+ pulses in [\d.]+ s\n", genuine.stdout), genuine.stderr
    assert "not authentic" in other.stderr


def test_the_manuals_c_example_compiles_and_runs(tmp_path):
    (source,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs" / "c-api.md").read_text(), re.DOTALL)
    (tmp_path / "main.c").write_text(source)
    succeed("keygen", "uov-ip", "--out", tmp_path / "k")
    succeed("sdk", "uov-ip", "--out", tmp_path)
    for kind in ("sk", "pk"):
        succeed("export", tmp_path / f"k.{kind}", "--c", "-o", tmp_path / f"{kind}.c")
    make(tmp_path)
    with Simulator(tmp_path / "firmware.elf") as chip:
        chip.run_until("_exit")
        assert chip.cpu().registers[24:26] == b"\0\0"
