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
    "leonardo": ("arduino:avr:leonardo", "atmega32u4", "7"),
    "mega1280": ("arduino:avr:mega:cpu=atmega1280", "atmega1280", "7"),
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


def place_of_job(elf):
    found = re.search(r"^0080(\w{4}) (\w+) [bB] job$", tool("avr-nm", "-S", elf).stdout, re.M)
    return [str(int(found[1], 16)), str(int(found[1], 16) + int(found[2], 16))] if found else []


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
    typed = "".join(f"{line}\n" for line in lines)
    run = tool(runner, mcu, elf, led, *place_of_job(elf), input=typed, timeout=250)
    assert run.returncode == 0, run.stderr
    *answers, unused_ram = run.stdout.splitlines()
    assert int(unused_ram) >= 32, "an interrupt needs room too"
    return answers


@pytest.mark.parametrize(
    ("board", "name", "options"),
    [
        ("uno", "mayo-2", []),
        pytest.param("mega", "mayo-2", [], marks=slow),
        pytest.param("mega1280", "mayo-2", [], marks=slow),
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
    assert "this library of uov-ip is for: ATmega2560, ATmega1284P, ATmega1280" in result.stderr


@pytest.mark.slow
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


CROWDED_SKETCH = """
#include <mqavr.h>
#include "public_key.h"
#include "secret_key.h"
#include "sounds.h"
mqavr_message message;
mqavr_workspace workspace;
uint8_t signature[MQAVR_SIGNATURE_BYTES];
bool zeros(void *, uint8_t *salt, uint8_t length) { return memset(salt, 0, length); }
bool accepts(const char *text) {
  mqavr_public_key key;
  load_public_key(&key);
  mqavr_init(&message);
  mqavr_update(&message, (const uint8_t *)text, strlen(text));
  return mqavr_verify_final(signature, &message, &key, &workspace.verify) == MQAVR_OK;
}
void setup() {
  mqavr_secret_key key;
  load_secret_key(&key);
  mqavr_init(&message);
  uint8_t status = mqavr_sign_final(signature, &message, &key, zeros, 0, &workspace.sign);
  bool good = accepts(""), bad = accepts("other");
  Serial.begin(115200);
  Serial.print(status == MQAVR_OK && good && !bad ? "right " : "wrong ");
  Serial.print(READ_SOUNDS);
  Serial.print(F(" flash "));
  for (uint8_t byte : signature) Serial.print(byte >> 4, HEX), Serial.print(byte & 15, HEX);
  Serial.println();
}
void loop() {}
"""


def write_crowded_sketch(library, sounds, placement="PROGMEM"):
    """Each sound has 31,000 bytes, and the sketch adds up their last ones by near reads."""
    sketch = library / "examples" / "Crowded"
    sketch.mkdir()
    for source in library.glob("examples/*/*_key.[ch]"):
        (sketch / source.name).write_bytes(source.read_bytes())
    (sketch / "Crowded.ino").write_text(CROWDED_SKETCH)
    arrays = (f"const uint8_t sound{n}[] {placement} = {{[30999] = {n + 1}}};\n" for n in sounds)
    (sketch / "sounds.c").write_text(
        "#include <stdint.h>\n#include <avr/pgmspace.h>\n" + "".join(arrays)
    )
    (sketch / "sounds.h").write_text(
        "".join(f'extern "C" const uint8_t sound{n}[31000];\n' for n in sounds)
        + f"#define READ_SOUNDS {'+'.join(f'pgm_read_byte(sound{n} + 30999)' for n in sounds)}\n"
    )


@pytest.mark.parametrize(
    ("name", "sounds"),
    [
        ("mayo-2", 2),
        pytest.param("mayo-2", 4, marks=slow),
        pytest.param("uov-21-28-seed", 2, marks=slow),
        pytest.param("uov-21-28-seed", 5, marks=slow),
        pytest.param("uov-ip", 2, marks=slow),
    ],
)
def test_a_sketch_full_of_progmem_signs_and_verifies(name, sounds, tmp_path):
    """62,000 bytes are all within reach of the sketch's near reads; 124,000 or more cannot be."""
    library = write_library(tmp_path, name, "--chip", "atmega2560")
    write_crowded_sketch(library, range(sounds))
    if sounds > 2:
        (library / "examples/Crowded/Crowded.ino").write_text(CROWDED_SKETCH.replace("F(", "("))
    ((verdict, total, text, signature),) = map(str.split, converse(library, "Crowded", "mega", []))
    key = mqavr.PublicKey.load(library / "extras" / "example.pk")
    assert (verdict, text) == ("right", "flash")
    assert mqavr.verify(key, b"", bytes.fromhex(signature))
    assert total == "3" or sounds > 2


@slow
def test_a_sketch_that_takes_the_place_of_the_tables_gets_no_signature(tmp_path):
    library = write_library(tmp_path, "uov-21-28-seed", "--chip", "atmega2560")
    write_crowded_sketch(library, range(3), '__attribute__((section(".progmem.gcc_mine")))')
    (library / "examples/Crowded/Crowded.ino").write_text(CROWDED_SKETCH.replace("F(", "("))
    ((verdict, _, _, signature),) = map(str.split, converse(library, "Crowded", "mega", []))
    assert verdict == "wrong" and not any(bytes.fromhex(signature))


def test_the_library_builds_for_the_leonardo(tmp_path):
    """Its serial port is USB, which simavr lacks."""
    result, elf = try_build(write_library(tmp_path, "mayo-2"), "VerifyCommand", "leonardo")
    assert result.returncode == 0 and elf.exists(), result.stderr


def test_a_sketch_that_leaves_a_call_no_stack_does_not_link(tmp_path):
    library = write_library(tmp_path, "mayo-2")
    sketch = library / "examples/VerifyCommand/VerifyCommand.ino"
    sketch.write_text(sketch.read_text().replace("command[20]", "command[400]"))
    result, _ = try_build(library, "VerifyCommand", "uno")
    assert result.returncode and re.search(r"stack_of_mqavr_verify' .* region", result.stderr)


@slow
def test_a_key_of_ones_own_serves_every_board_and_another_sets_does_not_compile(tmp_path):
    library = write_library(tmp_path, "mayo-2", "--prefix", "door")
    source = library / "examples/VerifyCommand/public_key.c"
    for name, board in (("mayo-2", "uno"), ("mayo-1", "mega")):
        succeed("keygen", name, "--out", tmp_path / name)
        options = ("--c", "--format", "arduino", "--prefix", "door", "-o", source, "--force")
        succeed("export", tmp_path / f"{name}.pk", *options)
        result, _ = try_build(library, "VerifyCommand", board)
        assert ("this key needs the SDK" in result.stderr) == bool(result.returncode)
        assert bool(result.returncode) == (name == "mayo-1")


TWO_SETS = """
#include <door.h>
#include <meter.h>
#include "secret_key.h"
#include "public_key.h"
const uint8_t command[] = {%s};
union {
  struct { meter_message message; meter_sign_workspace workspace; } signing;
  struct { door_message message; door_verify_workspace workspace; } checking;
} room;
uint8_t signature[METER_SIGNATURE_BYTES];
bool zeros(void *, uint8_t *salt, uint8_t length) { return memset(salt, 0, length); }
void setup() {
  meter_secret_key secret;
  door_public_key key;
  meter_load_secret_key(&secret);
  door_load_public_key(&key);
  meter_init(&room.signing.message);
  meter_sign_final(signature, &room.signing.message, &secret, zeros, 0, &room.signing.workspace);
  door_init(&room.checking.message);
  uint8_t result = door_verify_final(command, &room.checking.message, &key,
                                     &room.checking.workspace);
  Serial.begin(115200);
  Serial.println(result, HEX);
  for (uint8_t byte : signature) Serial.print(byte >> 4, HEX), Serial.print(byte & 15, HEX);
  Serial.println();
}
void loop() {}
"""


@slow
def test_a_sketch_with_two_sets(tmp_path):
    meter, door = (tmp_path / "libraries" / prefix for prefix in ("meter", "door"))
    for name, folder in (("uov-21-28-seed", meter), ("mayo-2", door)):
        build = ("--format", "arduino", "--chip", "atmega2560", "--prefix", folder.name)
        succeed("sdk", name, *build, "--out", folder)
    sketch = door / "examples" / "Both"
    sketch.mkdir()
    for key in (*meter.glob("examples/*/secret_key.*"), *door.glob("examples/V*/public_key.*")):
        (sketch / key.name).write_bytes(key.read_bytes())
    command = mqavr.sign(mqavr.SecretKey.load(door / "extras/example.sk"), b"")
    (sketch / "Both.ino").write_text(TWO_SETS % ",".join(map(str, command)))
    verdict, signature = converse(door, "Both", "mega", [])
    key = mqavr.PublicKey.load(meter / "extras/example.pk")
    assert verdict == "5A" and mqavr.verify(key, b"", bytes.fromhex(signature))


STEPPING_SKETCH = """
#include "secret_key.h"
mqavr_job job;
mqavr_message message;
mqavr_secret_key key;
uint8_t signature[MQAVR_SIGNATURE_BYTES];
bool salt(void *, uint8_t *to, uint8_t length) { return memset(to, 1, length); }
void setup()
{
    Serial.begin(115200);
    load_secret_key(&key);
    mqavr_init(&message);
    mqavr_start_sign(&job, signature, &message, &key, salt, NULL);
}
void loop()
{
    if (mqavr_step(&job) != MQAVR_OK)
        return;
    for (uint8_t byte : signature) {
        Serial.print(byte >> 4, HEX);
        Serial.print(byte & 15, HEX);
    }
    Serial.println();
}
"""


@slow
def test_a_sketch_that_signs_in_steps(tmp_path):
    library = write_library(tmp_path, "mayo-2", "--chip", "atmega2560", "--ram", "5000")
    (library / "examples/SignReading/SignReading.ino").write_text(STEPPING_SKETCH)
    key = mqavr.PublicKey.load(library / "extras" / "example.pk")
    [signature] = converse(library, "SignReading", "mega", [])
    assert mqavr.verify(key, b"", bytes.fromhex(signature))
