"""The examples, built by their own Makefiles and run in the simulator."""

import re
import shutil
import sys

from mqavr.sets import SETS
from mqavr.simulator import Simulator
from support.command_line import served_simulator, succeed
from support.sdk import ROOT, make, tool


def built_sensor(folder, *settings):
    shutil.copytree(ROOT / "examples" / "sensor", folder, dirs_exist_ok=True)
    return make(folder, "CPPFLAGS=-Werror", *settings)


def test_the_sensor_signs_its_readings(tmp_path):
    elf = built_sensor(tmp_path)
    succeed("keygen", "uov-ip", "--out", tmp_path / "other")
    with served_simulator("--elf", elf) as port:
        genuine, other = (
            tool(sys.executable, "read_sensor.py", key, port, cwd=tmp_path)
            for key in ("sensor.pk", "other.pk")
        )
    assert re.fullmatch(r"\d+ pulses in [\d.]+ s\n", genuine.stdout), genuine.stderr
    assert "not authentic" in other.stderr


def test_the_sensor_repeats_no_salt_after_a_reset_or_a_power_cut(tmp_path):
    scheme, salts = SETS["uov-21-28-seed"].scheme, []
    with Simulator(built_sensor(tmp_path, f"SET={scheme.name}")) as chip:
        for start in range(12):
            if start % 3 == 2:
                chip.power_cycle()
                chip.cut_power_at(1, seed=start)
                chip.run(1_000_000)
                assert not chip.powered
            chip.power_cycle()
            chip.run(1_000_000)
            for _ in range(2):
                chip.send(bytes(16))
                chip.run(2_000_000)
                answer = chip.receive()
                assert len(answer) == 24 + scheme.signature_bytes
                salts.append(answer[-scheme.salt_bytes :])
    assert len(set(salts)) == len(salts)
