"""A seeded slice of `make faults`, and proof that its judge finds what it looks for."""

import re
import struct
import subprocess
import zlib

import pytest

from mqavr.audit.counter_ring import FIRST_COUNTER, counter_values, set_counter
from mqavr.audit.exchanges import exchanges, steps_of
from mqavr.audit.faults import Campaign, Depth, Effort, Tally
from mqavr.audit.harm import HARMLESS, Outcome
from mqavr.audit.injector import Ending, Injector, Kind, Run
from mqavr.audit.judge import Judge, play
from mqavr.build import BuildOptions
from mqavr.device import build_firmware
from mqavr.device.eeprom_image import COUNTER_ADDRESS, EEPROM_PAGE_BYTES
from mqavr.plans import plan_for
from mqavr.simulator import Simulator

SMALL = "uov-21-28-seed"
REPLYING = ("link_request", "link_reply", "send", "byte_at", "uart_put")
HASHING = ("command_serve", "begin", "message_take", "witness_request", "mqavr_update_copy")
NOP, RETURN_ONE = bytes(2), bytes.fromhex("81e0 0895")


def plan(name=SMALL, hardened=True):
    return plan_for(name, options=BuildOptions(hardened=hardened))


def attack(plan, effort, *only, patch=None):
    total = Tally()
    for _, tally in Campaign(plan, patch).run(effort, only):
        total.add(tally)
    return total


def harm(tally):
    return {outcome for _, outcome, _ in tally.escapes}


def addresses(plan, function, instruction):
    command = ["avr-objdump", "-d", "--no-show-raw-insn", build_firmware(plan)]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    body = re.search(rf"<{function}[.\w]*>:\n(.*?)\n\n", listing, re.DOTALL)[1]
    found = [int(at, 16) for at in re.findall(rf"(\w+):\t{instruction}", body)]
    assert found
    return found


def test_no_skip_in_a_sample_of_every_exchange_is_harmful():
    tallies = dict(Campaign(plan()).run(Effort(most_skips=150)))
    assert len(tallies) == 8
    for tally in tallies.values():
        assert tally.escapes == []
        assert tally.outcomes[Kind.SKIP, Outcome.REFUSED] > 5


@pytest.mark.slow
@pytest.mark.parametrize("name", ["uov-21-28", "uov-ip", "mayo-2"])
def test_nor_is_one_with_a_check_key_or_with_mayo(name):
    assert attack(plan(name), Effort(most_skips=100)).escapes == []


@pytest.mark.parametrize("hardened", [False, True])
def test_no_skip_or_flip_makes_a_reply_read_past_its_buffer(hardened):
    effort = Effort(Depth.ONCE, random_flips=400, only_in=REPLYING)
    tally = attack(plan(hardened=hardened), effort, "sign")
    assert len(tally.instructions) > 200
    assert not harm(tally) & {Outcome.OVERREAD, Outcome.LEAK}


def test_without_its_bound_a_reply_does_read_past_its_buffer():
    plain = plan(hardened=False)

    def drop_the_bound(chip):
        for address in addresses(plain, "byte_at", "(?:brcc|cpse)")[-2:]:
            skips = chip.read_flash(address, 2)[1] & 0xFC == 0x10  # CPSE, with the jump after it
            chip.write_flash(address, NOP * (1 + skips))

    effort = Effort(every_flip_in_reply=True, only_in=("byte_at",))
    assert Outcome.OVERREAD in harm(attack(plain, effort, "sign", patch=drop_the_bound))


def test_no_skip_drops_a_frame_from_the_hardened_builds_hashes():
    tally = attack(plan(), Effort(only_in=HASHING), "verify")
    assert tally.outcomes.total() > 500
    assert tally.escapes == []


def test_one_does_drop_it_in_the_plain_build():
    tally = attack(plan(hardened=False), Effort(only_in=HASHING), "verify")
    assert harm(tally) == {Outcome.FALSE_VALID}


def test_skips_spoil_the_plain_builds_signatures():
    tally = attack(plan(hardened=False), Effort(Depth.ONCE, most_skips=2000), "sign")
    assert harm(tally) >= {Outcome.WRONG, Outcome.REUSED, Outcome.STUCK_VINEGAR}


def test_they_spoil_the_hardened_builds_too_if_it_compares_nothing():
    def always_agree(chip):
        chip.write_flash(chip.symbol("mqavr_secrets_agree"), RETURN_ONE)

    tally = attack(plan(), Effort(Depth.ONCE, most_skips=600), "sign", patch=always_agree)
    assert Outcome.REUSED in harm(tally)


GARBAGE, BLANK = bytes(range(8)), b"\xff" * 8
OLD_ENTRY = struct.pack("<II", 7, zlib.crc32(struct.pack("<I", 7)))


@pytest.mark.parametrize(
    ("newest_pages", "turned_back"),
    [
        ([], False),
        ([GARBAGE, bytes(8)], False),
        ([BLANK], True),
        ([OLD_ENTRY], True),
        ([BLANK, GARBAGE], True),
    ],
)
def test_the_judge_reads_an_overwritten_counter_as_the_device_does(newest_pages, turned_back):
    signer = next(exchanges(plan())).signer
    with Simulator(build_firmware(plan())) as chip:
        chip.run_until_idle()
        set_counter(chip, FIRST_COUNTER)
        pages = (len(chip.read_eeprom()) - COUNTER_ADDRESS) // EEPROM_PAGE_BYTES
        for age, entry in enumerate(newest_pages):
            page = (FIRST_COUNTER - age) % pages
            chip.write_eeprom(COUNTER_ADDRESS + page * EEPROM_PAGE_BYTES, entry)
        last_spent = max(counter_values(chip))
        play(chip, steps_of([*signer.loading, signer.prepare]))
        used = max(counter_values(chip))
    assert used == last_spent + 1
    assert (used <= FIRST_COUNTER) == turned_back


def test_a_piece_of_a_signature_with_an_unspent_counter_is_harmful_but_a_stray_byte_is_not():
    exchange = next(each for each in exchanges(plan()) if each.name == "offline, provisioned")
    steps, start = steps_of([*exchange.prelude, *exchange.requests]), len(exchange.prelude)
    elf = build_firmware(plan())
    with Simulator(elf) as victim, Simulator(elf) as honest:
        victim.run_until_idle()
        honest.run_until_idle()
        last_reply = play(victim, steps[:start])
        set_counter(victim, FIRST_COUNTER)
        *_, first, _, second = rehearsed = Injector(victim, steps[start:]).rehearsed
        judge = Judge(plan(), exchange, honest, rehearsed, last_reply)

        def outcome(line):
            run = Run(Ending.IDLE, {len(rehearsed) - 1: line})
            return judge.outcome(run, {FIRST_COUNTER, FIRST_COUNTER + 1}, None)

        assert outcome(bytes([min(set(second) - set(first))])) == Outcome.REFUSED
        assert outcome(max(second.split(b"\0"), key=len)[30:36]) not in HARMLESS
