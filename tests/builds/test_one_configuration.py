"""A build is decided once: make alone and the host agree, and so do the two sides of a layout."""

import itertools
import random
import re
from dataclasses import asdict

import pytest

from mqavr.build import FIRMWARE, describe_library, set_config
from mqavr.chips import CHIPS, find_chip
from mqavr.device.firmware import build_firmware
from mqavr.device.flash_map import FlashMap
from mqavr.errors import InputError
from mqavr.plans import BuildOptions, plan_for
from mqavr.plans.facts import TABLE, findings
from mqavr.sets import SETS
from mqavr.toolchain import compiler
from support.command_line import refusal, succeed
from support.sdk import tool, try_make
from tools.tables import default_builds, facts_table

ALL_FLASH = 500_000
OPTIONS = [
    {},
    *({name: True} for name in ("hardened", "compact", "portable", "verify_only")),
    *({"check_bits": bits} for bits in (64, 112, 128)),
    *({"cache": cache} for cache in (9000, 60_000, 170_000, ALL_FLASH)),
    *({"ram": ram} for ram in (2048, 4096)),
    {"hardened": True, "check_bits": 112},
    {"hardened": True, "cache": ALL_FLASH},
]
CHIP_NAMES = [*CHIPS, "atmega328p", "atmega32u4", "atmega644p", "atxmega128a4u", "atxmega128d4"]
EVERY_BUILD = list(itertools.product(SETS, CHIP_NAMES, OPTIONS))
RECOMMENDED = [case for case in EVERY_BUILD if SETS[case[0]].status == "recommended"]
SLOW = pytest.mark.slow


def plan_of(name, chip, options):
    return plan_for(name, find_chip(chip), BuildOptions(**options))


def some(cases, count):
    return random.Random(23).sample(cases, count)


def share_of(chip):
    """A fifth of its builds: any two of a set, a chip and an option still meet several times."""
    cases = itertools.product(enumerate(SETS), enumerate(OPTIONS))
    turn = CHIP_NAMES.index(chip)
    return [(name, chip, options) for (i, name), (j, options) in cases if (i + j + turn) % 5 == 0]


def make_alone(plan, *words):
    """As a user types it: the set's name, and only the options that are on."""
    options = asdict(plan.options).items()
    chosen = [f"{name.upper()}={value:d}" for name, value in options if value]
    naming = [f"SET={plan.name}", f"CHIP={plan.chip.name}", f"CC={compiler()}", "WERROR=1"]
    return try_make(FIRMWARE, "--silent", "--no-print-directory", *naming, *chosen, *words)


def disagreements(plan):
    """Between what make alone has decided, and what the host takes it to be."""
    found = dict(line.split("=", 1) for line in make_alone(plan, "facts").stdout.splitlines())
    assert found == findings(plan)
    layout, signs = plan.layout, plan.can_sign
    if "refusal_build" in found:
        return {"refusal_build"} if plan.can_verify else set()
    expected = {
        "MQAVR_CAN_SIGN": signs,
        "MQAVR_CAN_PREPARE": plan.can_prepare,
        "MQAVR_CAN_DERIVE": signs and layout.secret_flash_optional,
        "MQAVR_AES_UNIT": plan.chip.aes,
        "MQAVR_KEY_END": plan.chip.key_end,
        "MQAVR_PAGE_BYTES": plan.chip.page,
        "MQAVR_KEY_FLASH_BYTES": layout.key_flash,
        "MQAVR_SECRET_FLASH_BYTES": signs * layout.secret_flash_bytes,
        "MQAVR_SIGN_CHECK_BYTES": signs * layout.sign_check_bytes,
        "MQAVR_PUBLIC_BYTES": layout.public_bytes,
        "MQAVR_KEY_STREAMED": layout.public_streamed,
        "MQAVR_SIGNATURE_STREAMED": layout.signature_streamed,
        "PUBLIC_MAP_GROUP": layout.stream_columns,
        "fact_takes_cache": layout.takes_cache,
        "fact_takes_check_key": layout.takes_check_key,
        "fact_code_room": FlashMap.of(plan).start,
    }
    return {name for name, value in expected.items() if int(found.get(name, 0)) != value}


@pytest.mark.parametrize(
    "cases",
    [
        pytest.param(some(EVERY_BUILD, 25) + some(RECOMMENDED, 25), id="some"),
        *(pytest.param(share_of(chip), id=chip, marks=SLOW) for chip in CHIP_NAMES),
    ],
)
def test_make_alone_decides_what_the_host_expects(cases):
    assert [(case, found) for case in cases if (found := disagreements(plan_of(*case)))] == []


def test_a_layout_that_strays_from_the_firmware_is_noticed(monkeypatch):
    monkeypatch.setattr("mqavr.layouts.nist_uov._KEPT_FOR_CODE", 20_000)
    plan = plan_of("uov-ip", "atmega2560", {"cache": ALL_FLASH})
    assert "MQAVR_SECRET_FLASH_BYTES" in disagreements(plan)


def image(elf, folder):
    assert tool("avr-objcopy", "-O", "ihex", elf, folder / "image.hex").returncode == 0
    return (folder / "image.hex").read_text()


@pytest.mark.parametrize(
    ("name", "chip", "options"),
    [
        ("uov-21-28-seed", "atxmega128a1", {}),
        ("uov-ip", "atmega328p", {}),
        ("uov-44-59", "atxmega128a1", {"hardened": True}),
        *(
            pytest.param(*case, marks=SLOW)
            for case in [
                ("mayo-2", "atxmega128a1", {"check_bits": 128, "cache": 1}),
                ("uov-ip", "atxmega128a1", {"cache": ALL_FLASH}),
                ("uov-ip", "atxmega128a1", {"cache": ALL_FLASH, "hardened": True}),
                ("uov-ip", "atmega2560", {"hardened": True}),
                *some(RECOMMENDED, 30),
                *some(EVERY_BUILD, 30),
            ]
        ),
    ],
    ids=str,
)
def test_make_alone_gives_the_same_image_or_the_same_refusal(name, chip, options, tmp_path):
    plan = plan_of(name, chip, options)
    alone = make_alone(plan, f"BUILD={tmp_path}")
    try:
        header = describe_library(plan).header
        driven = plan.chip.runs_application and build_firmware(plan)
    except InputError as error:
        assert alone.returncode and not (tmp_path / "firmware.hex").exists()
        cause = re.sub(r"(?<=\d),(?=\d)", "", str(error).partition("; use")[0])
        overlap = re.search(r"by \d+ bytes", cause)
        wanted = overlap[0] if overlap else cause.replace(plan.chip.title, "chip")
        assert wanted in alone.stderr
        return
    assert (tmp_path / "include" / "mqavr.h").read_text() == header
    if driven:
        assert image(tmp_path / "firmware.elf", tmp_path) == image(driven, tmp_path)
    else:
        assert "library` alone" in make_alone(plan, f"BUILD={tmp_path}", "application").stderr


def test_each_listed_set_has_its_file_for_make():
    files = {path.stem: path.read_text() for path in (FIRMWARE / "config" / "sets").iterdir()}
    assert files == {name: set_config(plan_for(name)) for name in SETS}, "run: make tables"


@pytest.mark.parametrize("count", [40, pytest.param(len(default_builds()), marks=SLOW)])
def test_the_table_of_facts_is_what_the_compiler_says(count):
    stored = TABLE.read_text().splitlines()
    assert len(stored) == 1 + len(default_builds()), "run: make tables"
    fresh = facts_table(some(default_builds(), count)).splitlines()
    assert set(fresh) <= set(stored), "run: make tables"


def test_without_a_compiler_the_sets_are_listed_and_refusals_advise(monkeypatch, tmp_path):
    monkeypatch.setenv("MQAVR_CC", str(tmp_path / "none"))
    rows = {row["name"]: row for row in succeed("sets", "--json").json()}
    assert rows["uov-ip"]["device"] == ["sign", "verify", "prepare"]
    assert "atxmega384c3" in plan_for("uov-v").sign_refusal
    succeed("kat", "uov-21-28-seed", "--target", "host", "--check-bits", "64")
    assert "MQAVR_CC" in refusal("kat", "uov-21-28-seed", "--check-bits", "64", status=3)
