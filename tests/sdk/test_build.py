"""firmware/Makefile by itself, the cache of builds, and the choice of compiler."""

import shutil

import pytest

from mqavr.boards import board_for
from mqavr.build import (
    FIRMWARE,
    build_library,
    build_program,
    code_sizes,
    compiler,
    describe_library,
    set_config,
)
from mqavr.build.kernels import build_kernels
from mqavr.chips import CHIPS
from mqavr.device.firmware import build_firmware
from mqavr.plans import BuildOptions, plan_for
from mqavr.simulator import process
from support.command_line import refusal, succeed
from support.sdk import make, tool, try_make

SMALL = "uov-21-28-seed"
SET_FILES = sorted((FIRMWARE / "config" / "sets").glob("*.mk"))


def image(elf, folder):
    assert tool("avr-objcopy", "-O", "ihex", elf, folder / "image.hex").returncode == 0
    return (folder / "image.hex").read_text()


@pytest.mark.parametrize("path", SET_FILES, ids=lambda path: path.stem)
def test_a_sets_file_has_the_hosts_parameters(path):
    assert path.read_text() == set_config(plan_for(path.stem))


def alone_cases():
    """Where RAM is short or plentiful, a plan tunes its buffers more finely than make does."""
    cases = [(path.stem, "atxmega128a1", {}) for path in SET_FILES]
    for chip in ("atxmega384c3", "atmega2560", "avr128da48"):
        cases += [(name, chip, {}) for name in ("uov-ip", "mayo-2")]
    cases += [("mayo-2", "atmega328p", {}), (SMALL, "atmega328p", {})]
    options = ({"HARDENED": 1}, {"COMPACT": 1}, {"CHECK_BITS": 112}, {"PORTABLE": 1})
    cases += [("uov-ip", "atxmega128a1", option) for option in options]
    for name, chip, option in cases:
        marks = [] if (name, chip) == (SMALL, "atxmega128a1") else [pytest.mark.slow]
        yield pytest.param(name, chip, option, marks=marks, id="-".join([name, chip, *option]))


@pytest.mark.parametrize(("name", "chip", "option"), list(alone_cases()))
def test_make_alone_gives_the_image_that_python_builds(name, chip, option, tmp_path):
    options = BuildOptions(**{key.lower(): value for key, value in option.items()})
    plan = plan_for(name, CHIPS[chip], options)
    if plan.verify_refusal:
        pytest.skip(plan.verify_refusal)
    settings = [f"SET={name}", f"CHIP={chip}", f"BUILD={tmp_path}", "WERROR=1"]
    settings += [f"{key}={value}" for key, value in option.items()]
    make(FIRMWARE, *settings)
    assert (tmp_path / "include" / "mqavr.h").read_text() == describe_library(plan).header
    if chip == "atmega328p":
        assert "does not fit the RAM" in try_make(FIRMWARE, *settings, "application").stderr
    else:
        driven = build_firmware(plan, board_for(plan.chip))
        assert image(tmp_path / "firmware.elf", tmp_path) == image(driven, tmp_path)


def test_make_alone_says_when_a_set_cannot_fit(tmp_path):
    result = try_make(FIRMWARE, "SET=uov-ip", "CHIP=atmega328p", f"BUILD={tmp_path}")
    assert result.stderr.count("error:") == 1 and "exceeds the RAM of this chip" in result.stderr


def empty(path):
    path.write_bytes(b"")


def change_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def lose(path):
    path.unlink()


def replace_the_folder_by_a_file(path):
    shutil.rmtree(path.parent)
    path.parent.write_text("")


def lose_the_right_to_run(path):
    path.chmod(0o644)


def program(folder):
    (folder / "main.c").write_text("int main(void) { return 0; }\n")
    return build_program(plan_for(SMALL), [folder / "main.c"])


def in_cache(cache, pattern):
    (found,) = cache.glob(pattern)
    return found


PRODUCTS = {
    "kernels": lambda _: build_kernels(["mqavr_wipe"], {}),
    "description": lambda folder: (
        describe_library(plan_for(SMALL)) and in_cache(folder, "cache/desc*/description.json")
    ),
    "library": lambda _: build_library(plan_for(SMALL)) / "libmqavr.a",
    "application": lambda _: build_firmware(plan_for(SMALL)),
    "program": program,
    "sizes": lambda folder: code_sizes(plan_for(SMALL)) and in_cache(folder, "cache/sizes*/both"),
    "simulator": lambda _: process.program(),
}


@pytest.mark.parametrize(
    "product",
    [pytest.param(name, marks=[pytest.mark.slow] * (name != "kernels")) for name in PRODUCTS],
)
def test_a_damaged_product_is_built_again(product, tmp_path, monkeypatch):
    monkeypatch.setenv("MQAVR_CACHE", str(tmp_path / "cache"))
    path = PRODUCTS[product](tmp_path)
    whole, stamp = path.read_bytes(), path.stat().st_mtime_ns
    assert PRODUCTS[product](tmp_path).stat().st_mtime_ns == stamp, "a whole one is kept"
    damages = [empty, change_a_byte, lose, replace_the_folder_by_a_file]
    for damage in [empty, lose_the_right_to_run] if product == "simulator" else damages:
        damage(path)
        rebuilt = PRODUCTS[product](tmp_path)
        assert len(rebuilt.read_bytes()) == len(whole), damage.__name__
        assert rebuilt.stat().st_mtime_ns > stamp
        stamp = rebuilt.stat().st_mtime_ns


def test_sdk_never_writes_a_damaged_archive(tmp_path, monkeypatch):
    shutil.copytree(whole := build_library(plan_for(SMALL)), tmp_path / "cache" / whole.name)
    monkeypatch.setenv("MQAVR_CACHE", str(tmp_path / "cache"))
    empty(tmp_path / "cache" / whole.name / "libmqavr.a")
    succeed("sdk", SMALL, "--out", tmp_path / "sdk")
    assert "mqavr_verify_final" in tool("avr-nm", tmp_path / "sdk" / "libmqavr.a").stdout


def test_the_chosen_compiler_builds_afresh(tmp_path, monkeypatch):
    usual = build_kernels(["mqavr_wipe"], {})
    wrapper, log = tmp_path / "my gcc", tmp_path / "log"
    wrapper.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\nexec "{compiler()}" "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("MQAVR_CC", str(wrapper))
    assert build_kernels(["mqavr_wipe"], {}) != usual and "wipe.S" in log.read_text()
    describe_library(plan_for(SMALL))
    assert "constants.c" in log.read_text()
    monkeypatch.setenv("MQAVR_CC", str(tmp_path / "none"))
    assert "MQAVR_CC" in refusal("sdk", SMALL, "--out", tmp_path / "sdk", status=3)
