"""The skip campaign and the audit cover the PIN, and find a token that is careless with it."""

import pytest

from mqavr.audit.constant_time import audit
from mqavr.audit.faults import Depth, Effort, PinCampaign
from mqavr.audit.harm import Outcome
from mqavr.audit.injector import Kind
from mqavr.build import BuildOptions
from mqavr.plans import plan_for
from support.pins import quick_pins  # noqa: F401

CHECKED = plan_for("uov-21-28", options=BuildOptions(hardened=True))
UNCHECKED = plan_for("uov-21-28")
DECIDING = ("begin", "admit", "pin_follow_as", "pin_permits", "opens")
DECIDING += ("command_pin_try", "command_pin_proof")


def test_no_skip_in_the_decisions_leads_past_the_pin():
    tallies = dict(PinCampaign(CHECKED).run(Effort(only_in=DECIDING)))
    assert len(tallies) == 14
    assert {name: tally.escapes for name, tally in tallies.items() if tally.escapes} == {}
    assert tallies["wrong PIN"].outcomes[Kind.SKIP, Outcome.REFUSED] > 50


def test_nor_does_one_remove_it_as_the_counter_is_written():
    effort = Effort(only_in=("commit", "counter_advance", "eeprom_byte"))
    for name, tally in PinCampaign(CHECKED).run(effort, ["wrong PIN", "after the owner"]):
        assert tally.outcomes.total() > 100 and tally.escapes == [], name


def test_nor_does_one_lead_from_reading_an_entry_into_writing_one():
    ((_, tally),) = PinCampaign(plan_for("uov-ip")).run(Effort(only_in=("load",)), ["blocked"])
    assert tally.outcomes.total() > 50 and tally.escapes == []


@pytest.mark.parametrize("name", ["message before the proof", "message after the proof"])
def test_one_does_slip_a_message_past_a_build_that_follows_requests_once(name):
    effort = Effort(Depth.ONCE, only_in=DECIDING)
    ((_, tally),) = PinCampaign(UNCHECKED).run(effort, [name])
    assert {outcome for _, outcome, _ in tally.escapes} == {Outcome.PAST_PIN}


@pytest.mark.usefixtures("quick_pins")
def test_the_audit_follows_the_verifier(tmp_path):
    report = audit(UNCHECKED)
    assert "PIN" in report.paths and report.problems == []

    source = tmp_path / "leak.c"
    source.write_text(
        "#include <stdbool.h>\n#include <stdint.h>\n"
        '#include "app/counter.h"\nvolatile uint8_t sink;\n'
        "bool __real_counter_append(counter_entry *), __wrap_counter_append(counter_entry *);\n"
        "bool __wrap_counter_append(counter_entry *entry) {\n"
        "if ((sink = entry->verifier[0]) > 99) sink = 1, sink = entry->verifier[1];\n"
        "return __real_counter_append(entry); }\n"
    )
    options = BuildOptions(sources=(str(source),), flags=("-Wl,--wrap=counter_append",))
    problems = " ".join(audit(plan_for("uov-21-28", options=options)).problems)
    assert "a branch depends on a secret" in problems and "left in SRAM" in problems
