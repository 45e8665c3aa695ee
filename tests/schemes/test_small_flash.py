"""Chips with at most 64 KB of flash have neither the ELPM instruction nor the RAMPZ register."""

import pytest

from support.command_line import succeed


@pytest.mark.parametrize(
    "arguments",
    [
        "mayo-2 --chip atmega328p --hardened",
        "mqq-160 --chip atxmega32a4u",
        "entts-5-20-28 --chip atxmega32a4u --portable",
        pytest.param("mayo-2 --chip atxmega32a4u --hardened", marks=pytest.mark.slow),
    ],
)
def test_the_known_answers_hold(arguments):
    assert "ok" in succeed("kat", *arguments.split()).out
