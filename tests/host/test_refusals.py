"""Whatever a refusal advises works."""

import re

import pytest

from mqavr.chips import CHIPS
from mqavr.plans import BuildOptions, plan_for
from mqavr.sets import SETS
from support.command_line import refusal


def advised_plans(plan, text):
    for way in text.partition("; use ")[2].split("; or "):
        choices = re.split(", | or ", way.removeprefix("--chip ").removeprefix("on this chip "))
        if way.startswith("--chip"):
            yield from (plan.but(CHIPS[name]) for name in choices)
        elif way.startswith("on this chip"):
            for name, *words in map(str.split, choices):
                assert SETS[name].status == "recommended"
                bits = 0 if "without" in words else plan.options.check_bits
                options = BuildOptions(compact="--compact" in words, check_bits=bits)
                yield plan_for(name, plan.chip, options)
        elif way.startswith("--check-bits"):
            yield plan.but(check_bits=int(way.split()[1]))
        elif way not in ("", "--target host"):
            changes = {"--compact": {"compact": True}, "no --check-bits": {"check_bits": 0}}
            yield plan.but(**changes[way])


@pytest.mark.parametrize("chip", ["atxmega128a1", "atxmega32a4u", "atmega328p", "atmega2560"])
def test_each_piece_of_advice_fits(chip):
    followed = 0
    for name, bits in [("uov-ip", 0), ("uov-ip", 128), ("uov-v", 0), ("uov-v", 64), ("mayo-5", 0)]:
        plan = plan_for(name, CHIPS[chip], BuildOptions(check_bits=bits))
        for operation in ("sign", "verify"):
            for advised in advised_plans(plan, getattr(plan, f"{operation}_refusal") or ""):
                assert getattr(advised, f"{operation}_shortfall")() is None
                followed += 1
    assert followed > 5


def test_a_check_key_that_is_too_wide_names_the_widest_that_fits():
    line = refusal("kat", "uov-ip", "--check-bits", "128")
    assert "a check key of uov-ip takes 114,960 bytes" in line and "use --check-bits 120" in line


def test_a_missing_build_names_the_chips_that_have_it():
    assert "--chip atxmega256a3u" in refusal("kat", "uov-44-59", "--hardened")
