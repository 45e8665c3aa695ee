"""Whatever a refusal advises works."""

import re
from dataclasses import replace

import pytest

from mqavr.chips import CHIPS, find_chip
from mqavr.plans import BuildOptions, plan_for
from mqavr.sets import SETS
from support.command_line import refusal, succeed

REQUESTS = [
    ("uov-ip", BuildOptions()),
    ("uov-ip", BuildOptions(check_bits=112)),
    ("uov-ip", BuildOptions(check_bits=128)),
    ("uov-ip", BuildOptions(hardened=True)),
    ("uov-ip", BuildOptions(hardened=True, check_bits=128)),
    ("uov-ip", BuildOptions(cache=20_000)),
    ("uov-v", BuildOptions()),
    ("uov-v", BuildOptions(check_bits=64)),
    ("uov-44-59", BuildOptions(compact=True)),
    ("mayo-5", BuildOptions()),
    ("mayo-5", BuildOptions(hardened=True)),
]


def advised_plans(name, chip, options, text):
    """Each way that a refusal names, as a user would take it."""
    for way in text.partition("; use ")[2].split("; or "):
        choices = re.split(", | or ", re.sub("^--chip |^on this chip ", "", way))
        if "--chip" in way:
            yield from (plan_for(name, CHIPS[each], options) for each in choices)
        elif way.startswith("on this chip"):
            for other, *words in map(str.split, choices):
                assert SETS[other].status == "recommended"
                bits = 0 if "without" in words else options.check_bits
                compact = options.compact or "--compact" in words
                wanted = replace(options, compact=compact, check_bits=bits)
                yield plan_for(other, chip, wanted)
        elif way not in ("", "--target host"):
            flag, value = re.fullmatch(r"(?:no )?--([a-z-]+) ?(\d*)", way).groups()
            value = 0 if way.startswith("no ") else int(value or 1)
            yield plan_for(name, chip, replace(options, **{flag.replace("-", "_"): value}))


@pytest.mark.parametrize(
    "chip_name",
    [
        pytest.param(name, marks=[] if name == "atmega2560" else pytest.mark.slow)
        for name in (*CHIPS, "atmega328p")
    ],
)
def test_each_piece_of_advice_fits(chip_name):
    chip, followed = find_chip(chip_name), 0
    for name, options in REQUESTS:
        plan = plan_for(name, chip, options)
        refusals = {True: plan.sign_refusal, False: plan.verify_refusal}
        for signs, text in refusals.items():
            for advised in advised_plans(name, chip, options, text or ""):
                assert advised.verify_shortfall is None, text
                assert advised.can_sign or not signs, text
                followed += 1
    assert followed or chip.name == "atxmega384c3"


@pytest.mark.parametrize("command", ["profile mayo-2 sign", "audit mayo-2", "bench uov-ip"])
def test_a_command_that_cannot_run_on_the_host_does_not_advise_it(command):
    line = refusal(*command.split(), "--chip", "atmega328p")
    assert "use --chip" in line and "host" not in line


@pytest.mark.slow
def test_a_library_for_several_chips_names_the_one_that_only_verifies(tmp_path):
    noted = succeed("sdk", "mayo-2", "--format", "arduino", "--out", tmp_path).err
    [line] = [line for line in noted.splitlines() if "only verifies" in line]
    assert "ATmega328P" in line and "ATmega2560" not in line and "--chip" not in line


def test_a_check_key_that_is_too_wide_names_the_widest_that_fits():
    line = refusal("kat", "uov-ip", "--check-bits", "128")
    assert "a check key of uov-ip takes 114,960 bytes" in line and "use --check-bits 120" in line


def test_a_missing_build_names_the_chips_that_have_it():
    assert "--chip atxmega256a3u" in refusal("kat", "uov-44-59", "--hardened")
