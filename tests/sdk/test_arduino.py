"""The Arduino library's sketches, built with Debian's core and run on stock simavr."""

import json
import re
from pathlib import Path

import pytest

import mqavr
from mqavr.toolchain import cached, run_tool
from support.command_line import refusal, succeed
from support.sdk import tool

BOARDS = {
    "uno": ("arduino:avr:uno", "atmega328p", "5"),
    "mega": ("arduino:avr:mega:cpu=atmega2560", "atmega2560", "7"),
}
slow = pytest.mark.slow


def write_library(folder, name, *options):
    library = folder / "libraries" / "mqavr"
    succeed("sdk", name, "--format", "arduino", "--out", library, *options)
    return library


def try_build(library, sketch, board):
    output = library.parents[1] / f"{sketch}-{board}"
    output.mkdir()
    result = tool(
        *("arduino-builder", "-compile", "-fqbn", BOARDS[board][0], "-warnings", "all"),
        *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
        *("-tools", "/usr/bin", "-libraries", library.parent, "-build-path", output),
        # Debian's core expects this of a newer compiler than Debian 12 has.
        "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=9",
        library / "examples" / sketch / f"{sketch}.ino",
    )
    return result, output / f"{sketch}.ino.elf"


def converse(library, sketch, board, lines):
    """The lines that the sketch prints, after a check that its stack spared its static data."""
    result, elf = try_build(library, sketch, board)
    assert result.returncode == 0, result.stdout + result.stderr
    assert not re.search(rf"({library}|{sketch}).*warning", result.stderr), result.stderr
    source = Path(__file__).with_name("arduino_board.c")

    def build(folder):
        command = ["gcc", "-O2", "-Wall", "-Wextra", "-Werror", source, "-lsimavr", "-lelf"]
        run_tool([*command, "-o", folder / "run"], "libsimavr-dev")

    runner = cached("arduino-board", [source.read_bytes()], build) / "run"
    _, mcu, led = BOARDS[board]
    run = tool(runner, mcu, elf, led, input="".join(f"{line}\n" for line in lines), timeout=250)
    assert run.returncode == 0, run.stderr
    *answers, unused_ram = run.stdout.splitlines()
    assert int(unused_ram) >= 32, "an interrupt needs room too"
    return answers


@pytest.mark.parametrize(
    ("board", "name", "options"),
    [
        ("uno", "mayo-2", []),
        pytest.param("mega", "mayo-2", [], marks=slow),
        pytest.param("mega", "uov-ip", [], marks=slow),
        pytest.param("mega", "uov-ip", ["--check-bits", "112"], marks=slow),
    ],
)
def test_the_sketch_that_obeys_signed_commands(board, name, options, tmp_path):
    library = write_library(tmp_path, name, *options)
    key = mqavr.SecretKey.load(library / "extras" / "example.sk")
    on, off = (mqavr.sign(key, line).hex() for line in (b"1 on\n", b"2 off\n"))
    exchanges = [
        (f"1 on|{on}", ["[on]", "done"]),
        (f"2 off|{on}", ["invalid"]),
        (f"2 off|{off[:-2]}", ["malformed"]),
        (f"2 off\r|{off.upper()}\r", ["[off]", "done"]),
        ("reset", ["ready"]),
        (f"1 on|{on}", ["replayed"]),
    ]
    answers = converse(library, "VerifyCommand", board, [sent for sent, _ in exchanges])
    assert answers == ["ready", *(line for _, expected in exchanges for line in expected)]


@pytest.mark.parametrize("name", ["mayo-2", pytest.param("uov-ip", marks=slow)])
def test_the_sketch_that_signs_a_reading(name, tmp_path):
    library = write_library(tmp_path, name)
    key = mqavr.PublicKey.load(library / "extras" / "example.pk")
    answers = converse(library, "SignReading", "mega", ["abc1", "reset", "abc1"])
    assert answers[::3] == ["ready", "ready"] and answers[1] == answers[4] == "abc1 A0=0"
    signatures = {bytes.fromhex(line) for line in answers[2::3]}
    assert len(signatures) == 2, "a reset brings no salt back"
    assert all(mqavr.verify(key, b"abc1 A0=0\n", signature) for signature in signatures)


@slow
def test_a_board_that_cannot_run_a_sketch_is_told_why(tmp_path):
    result, _ = try_build(write_library(tmp_path / "a", "mayo-2"), "SignReading", "uno")
    assert "too little memory to sign" in result.stderr
    result, _ = try_build(write_library(tmp_path / "b", "uov-ip"), "VerifyCommand", "uno")
    assert "this library of uov-ip is for: ATmega1284P, ATmega2560" in result.stderr


def test_each_library_has_its_own_example_key_and_keeps_it(tmp_path):
    options = ("--chip", "atmega328p")
    first, second = (write_library(tmp_path / name, "mayo-2", *options) for name in "ab")
    secret = first / "extras" / "example.sk"
    before = secret.read_bytes()
    assert before != (second / "extras" / "example.sk").read_bytes()
    assert secret.stat().st_mode & 0o777 == 0o600
    write_library(tmp_path / "a", "mayo-2", *options, "--force")
    assert secret.read_bytes() == before
    assert "key of mayo-2" in refusal("sdk", "uov-ip", "--format", "arduino", "--out", first)

    properties = dict(re.findall(r"(\w+)=(.*)", (first / "library.properties").read_text()))
    required = "name version author maintainer sentence paragraph url architectures"
    assert set(properties) >= set(required.split())
    assert json.loads((first / "library.json").read_text())["version"] == properties["version"]
