"""The examples, built by their own Makefiles and run in the simulator."""

import re
import shutil
import sys

import mqavr
from mqavr.sets import SETS
from mqavr.simulator import Simulator
from support.command_line import served_simulator, succeed
from support.sdk import ROOT, STRICT, exit_status, make, tool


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


MANUAL = (ROOT / "docs" / "c-api.md").read_text()
VERIFIERS_MAIN = """
#include "mqavr.h"
bool is_from_vendor(const uint8_t *data, size_t length, const uint8_t *signature);
static const uint8_t text[] = "21.5 C\\n", signature[] = {%s};
int main(void)
{
    return is_from_vendor(text, 7, signature) + 2 * is_from_vendor(text, 6, signature);
}
"""
SIGNERS_MAIN = """
#include <string.h>
#include "mqavr.h"
bool sign(uint8_t *signature, const uint8_t *data, size_t length);
bool next_salt(void *, uint8_t *, uint8_t);
bool next_salt(void *context, uint8_t *salt, uint8_t n) { return memset(salt, !context, n); }
uint8_t signature[MQAVR_SIGNATURE_BYTES];
int main(void) { return sign(signature, (const uint8_t *)"text", 4); }
"""


def follow_the_manual(heading, folder, monkeypatch):
    """Runs a section's commands, and writes its C file."""
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    monkeypatch.chdir(folder)
    (folder / "report.txt").write_text("21.5 C\n")
    for line in re.findall(r"^mqavr (.*)", section, re.MULTILINE):
        succeed(*line.split())
    ((source, name),) = re.findall(r"```c\n(/\* (\S+) \*/.*?)```", section, re.DOTALL)
    (folder / name).write_text(source)
    return (folder / name).parent


def test_the_manuals_verifier(tmp_path, monkeypatch):
    project = follow_the_manual("Verify in your firmware", tmp_path, monkeypatch)
    signature = ",".join(map(str, (tmp_path / "report.sig").read_bytes()))
    (project / "main.c").write_text(VERIFIERS_MAIN % signature)
    assert exit_status(make(project, STRICT), "atmega328p") == 1


def test_the_manuals_signer(tmp_path, monkeypatch):
    project = follow_the_manual("Sign in your firmware", tmp_path, monkeypatch)
    (project / "main.c").write_text(SIGNERS_MAIN)
    key = mqavr.PublicKey.load(tmp_path / "device.pk")
    with Simulator(make(project, STRICT)) as chip:
        chip.run_until("_exit")
        signature = chip.read_sram(chip.symbol("signature"), key.scheme.signature_bytes)
    assert mqavr.verify(key, b"text", signature)
