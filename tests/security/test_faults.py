"""A seeded slice of `make faults`."""

import pytest

from mqavr.audit import faults
from mqavr.audit.faults import Kind, Outcome
from mqavr.build import BuildOptions
from mqavr.sets import SETS

HARDENED = BuildOptions(hardened=True)
ATTACKS = [faults.attack_signing, faults.attack_verification]


def after_skips(tally):
    return {outcome for kind, outcome in tally.outcomes if kind == Kind.SKIP}


@pytest.mark.parametrize("attack", ATTACKS)
@pytest.mark.parametrize(("name", "runs"), [("uov-21-28-seed", 900), ("uov-ip", 45)])
def test_no_skip_defeats_the_hardened_build(attack, name, runs):
    tally = attack(SETS[name].scheme, HARDENED, faults.slice_plan(runs))
    assert tally.outcomes.total() == runs
    assert [escape for escape in tally.escapes if escape[0] == Kind.SKIP] == []
    assert len(after_skips(tally)) > 1


def test_skips_defeat_the_plain_build():
    scheme = SETS["uov-21-28-seed"].scheme
    signing = faults.attack_signing(scheme, BuildOptions(), faults.full_plan(0))
    assert after_skips(signing) >= {Outcome.WRONG, Outcome.SAME_VINEGAR, Outcome.STUCK_VINEGAR}
    verifying = faults.attack_verification(scheme, BuildOptions(), faults.full_plan(0))
    assert Outcome.FALSE_VALID in after_skips(verifying)
