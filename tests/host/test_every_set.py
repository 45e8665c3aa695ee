"""One run per set on the simulator, held against the reference and the benchmark's record."""

import pytest

from mqavr import kat
from mqavr.plans import plan_for
from mqavr.sets import SETS
from mqavr.targets import connect
from tools.benchmark import store

TOLERANCE = 0.01

ALL_SETS = [
    pytest.param(name, marks=[pytest.mark.slow] if row.slow else [])
    for name, row in SETS.items()
    if not plan_for(row.scheme).verify_refusal
]


def drift(operation, cycles, recorded):
    """What is wrong with a cycle count, if it is not the recorded one."""
    if recorded is None:
        return [f"{operation} has no figure in the benchmark; run `make bench`"]
    if cycles > recorded * (1 + TOLERANCE):
        return [f"{operation} got slower: {cycles:,} cycles, from {recorded:,}"]
    if cycles < recorded * (1 - TOLERANCE):
        return [f"{operation} got faster: {cycles:,} cycles, from {recorded:,}; run `make bench`"]
    return []


@pytest.mark.parametrize("name", ALL_SETS)
def test_the_device_gives_the_known_answer_in_the_recorded_time(name):
    answer = kat.known_answer(name, 0)
    assert list(kat.check_reference(answer)) == []

    scheme = SETS[name].scheme
    cycles = {}
    with connect(name, "sim") as chip:
        if not plan_for(scheme).sign_refusal:
            assert list(kat.check_signing(chip, answer)) == []
            cycles["sign"] = chip.cost.cycles_core
        assert list(kat.check_acceptance(chip, answer)) == []
        cycles["verify"] = chip.cost.cycles_core
        changed = kat.flip_first_bit(answer.signature)
        assert not chip.verify(answer.public, answer.sample.message, changed)

    result = store.load().get(name)
    problems = []
    for operation, count in cycles.items():
        problems += drift(
            operation, count, result and getattr(result.figures, f"pinned_{operation}")
        )
    assert problems == []


def test_drift_either_way_is_noticed():
    assert drift("sign", 1005, 1000) == []
    assert "slower" in drift("sign", 1011, 1000)[0]
    assert "make bench" in drift("sign", 989, 1000)[0]
    assert "make bench" in drift("sign", 1000, None)[0]
