"""An attacker who can skip one instruction tries to get an application of their own started.

The slow tests sample most attacks. With ALL_SKIPS=1 in the environment they strike all of the
loader's own sites, which takes hours."""

import hashlib
import os
import random
import struct
from contextlib import suppress
from dataclasses import replace

import pytest

from mqavr.audit.injector import Injector, Step
from mqavr.boards import DEFAULT_BOARD
from mqavr.errors import DeviceError
from mqavr.loader.protocol import PAYLOAD_BYTES, Outcome, Request
from mqavr.loader.simulated import INSTALL
from mqavr.schemes.nist_uov.reference import PUBLIC_SEED_BYTES
from support.loader_ports import FIRST, QUICK, on_boards
from support.updates import (
    RET,
    STRANGER,
    describe,
    holds,
    image,
    install,
    is_at_start,
    keys,
    new_chip,
    with_code,
)

EVIL = b"\xff\xcf" * 120
BOOT_CYCLES = 30_000_000
SPARE_CYCLES = 1_000_000
REGIONS = (
    *("checked_return", "return_keeping_registers", "add_page_tag", "mqavr_keccak_f1600"),
    *("mqavr_verify_final", "mqavr_nist_add_drawn_rows"),
)
"""Routines whose instructions count once, whoever has called them."""
LIBRARY = ("mqavr_", "keccak_", "add_run")
STACK = 64
"""The bytes below the loader's state that hold the return addresses of the outer calls."""


class Attack:
    """Brings a chip to the moment before the fault, and then makes the most of that."""

    set_name = "mayo-2"
    staging = False

    def __init__(self, board=DEFAULT_BOARD):
        self.loader = new_chip(self.set_name, board, staging=self.staging, lenient=True)
        self.chip, self.layout = self.loader.chip, self.loader.layout
        self.signed = [image(self.set_name, *each, board=board) for each in ((5,), (6, 100))]
        install(self.loader, self.signed[0])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.chip.close()

    def prepare(self):
        """Returns the bytes for the line that the fault is to strike, or none for a reset."""
        raise NotImplementedError

    def follow_up(self):
        """Sends whatever else the attack needs."""

    def succeeds(self, cycles):
        """Whether, from here on, the chip runs anything but a signed application from its start,
        or the attacker's bytes reach the stack, where they could be return addresses."""
        chip, restart = self.chip, self.chip.symbol("restart")
        chip.set_breakpoints(restart, restart + 2)
        with suppress(DeviceError):
            self.loader.run(cycles)
        chip.set_breakpoints(restart, restart + 2, on=False)
        if EVIL[:4] in chip.read_sram(chip.symbol("measured_tag") - STACK, STACK):
            return True
        if chip.asleep:
            with suppress(DeviceError):
                chip.receive()
                self.follow_up()
        if self.loader.in_application:
            return not self._started_rightly()
        chip.power_cycle()
        return self.loader.run(BOOT_CYCLES) and not self._started_rightly()

    def _started_rightly(self):
        return is_at_start(self.loader) and any(holds(self.loader, each) for each in self.signed)


class ChangedSlot(Attack):
    """The slot holds other code, as it may after half an update in one slot."""

    def prepare(self):
        self.chip.write_flash(self.layout.application_start, EVIL)
        return b""


class CodeBehindTheApplication(Attack):
    def prepare(self):
        self.chip.write_flash(self.layout.application_start + self.layout.slot_bytes - 960, EVIL)
        return b""


class GenuineTrial(Attack):
    """An application is about to start for the first time; a fault might damage it."""

    def prepare(self):
        self.loader.enter()
        assert self.loader.send(self.signed[1]).outcome == Outcome.INSTALLED
        return b""


class ChangedTrial(GenuineTrial):
    def prepare(self):
        super().prepare()
        self.chip.write_flash(self.layout.application_start, EVIL)
        return b""


class StagedContent(Attack):
    """The application has downloaded other code behind a genuine header, and asks to install it."""

    staging = True

    def forgery(self):
        return replace(self.signed[1], code=EVIL[:100])

    def prepare(self):
        forged, address = self.forgery(), self.layout.places.slots.stop
        for part in (forged.key, bytes(forged.header) + forged.signature):
            address -= len(part) + -len(part) % self.layout.chip.page
            self.chip.write_flash(address, part)
        self.chip.write_flash(self.layout.staging_start, forged.code)
        self.loader.reset_with(INSTALL)
        return b"\0"  # Nothing listens, but the power stays on.


class StagedHeader(StagedContent):
    def forgery(self):
        return with_code(self.signed[1], EVIL)


class Sent(Attack):
    """The fault strikes while the loader takes the last `frame` bytes before `moment`."""

    frame = 1

    def forgery(self):
        raise NotImplementedError

    def moment(self, forged):
        return forged.code_start

    def prepare(self):
        self.forged = self.forgery()
        self.end = self.moment(self.forged)
        self.loader.enter()
        self.loader.greet()
        self.loader.send_part(self.forged, self.end - self.frame)
        return self.loader.next_request(
            Request.DATA, bytes(self.forged)[self.end - self.frame : self.end]
        )

    def follow_up(self):
        self.loader.greet()
        rest = bytes(self.forged)[self.end :]
        for start in range(0, len(rest), PAYLOAD_BYTES):
            reply = self.loader.request(Request.DATA, rest[start : start + PAYLOAD_BYTES])
            if reply.payload[0] != Outcome.MORE:
                break


class OtherContent(Sent):
    """A genuine header, and then other code."""

    frame = 100

    def forgery(self):
        return replace(self.signed[1], code=EVIL[:100])

    def moment(self, forged):
        return len(bytes(forged))


class GenuineOverLeftovers(OtherContent):
    """A genuine image arrives in a second slot in which an earlier attempt has left code."""

    def forgery(self):
        layout = self.layout
        slot = layout.staging_start if layout.places.two_slots else layout.application_start
        self.chip.write_flash(slot + 512, EVIL)
        return self.signed[1]


class OtherHeader(Sent):
    """A genuine signature under a header of the attacker's."""

    def forgery(self):
        return with_code(self.signed[1], EVIL)


class OwnKey(Sent):
    """The attacker signs with their own key, and claims that it is the vendor's."""

    def forgery(self):
        secret, public = keys(self.set_name, STRANGER)
        forged = with_code(self.signed[1], EVIL)
        salt = bytes(secret.scheme.salt_bytes)
        signature = secret.scheme.sign(secret.data, [bytes(forged.header)], salt)
        return replace(forged, signature=signature, key=public.data)


class AnyHeader(Attack):
    """Anyone can get the loader to copy bytes of their choice: as a header, ..."""

    def prepare(self):
        self.loader.enter()
        self.loader.greet()
        return self.loader.next_request(Request.BEGIN, EVIL[: len(bytes(self.signed[0].header))])


class AnyKey(Sent):
    """... or as the end of a signature and the start of a key."""

    frame = 80

    def forgery(self):
        genuine = self.signed[1]
        return replace(genuine, signature=EVIL[: len(genuine.signature)], key=EVIL)

    def moment(self, forged):
        return forged.code_start - len(forged.key) + 70

    def follow_up(self):
        pass


class AnyUovKey(AnyKey):
    set_name = "uov-ip"


class OwnUovKey(OwnKey):
    set_name = "uov-ip"


class WithoutP3(Sent):
    """Without P3, the part of a UOV key that travels, the equations are linear in the oil
    variables, and anyone can sign. This signature is valid if a fault drops that part."""

    set_name = "uov-ip"

    def forgery(self):
        forged, uov = with_code(self.signed[1], EVIL), keys(self.set_name)[1].scheme.uov
        header, salt, times = bytes(forged.header), bytes(16), uov.field.matmul
        p1, p2 = uov.public_matrices(forged.key[:PUBLIC_SEED_BYTES])
        vinegar = uov.field.unpack(random.Random(1).randbytes(uov.v))
        digest = uov.field.unpack(hashlib.shake_256(header + salt).digest(uov.m))
        rest = digest ^ times(vinegar, times(vinegar, p1))
        oil = uov.field.solve(times(vinegar, p2).T, rest)
        signature = uov.field.pack(vinegar) + uov.field.pack(oil) + salt
        assert uov.verify(forged.key[:PUBLIC_SEED_BYTES] + bytes(uov.p3_bytes), [header], signature)
        return replace(forged, signature=signature)


def begin(attack, line):
    if line:
        attack.chip.send(line)
    else:
        attack.chip.power_cycle()


def sites_of(attack):
    """Each instruction, once for each chain of calls that leads to it; and the cycles in all.
    Leaves the chip at the start of what is struck."""
    chip, line = attack.chip, attack.prepare()
    chip.snapshot()
    regions = [chip.symbol(name) for name in REGIONS if name in chip.symbols]
    sites = Injector(chip, [Step(line)], regions).sites()
    chip.restore()
    begin(attack, line)
    chip.snapshot()
    began = chip.cycles
    attack.loader.run()
    ended = chip.cycles
    chip.restore()
    assert not attack.succeeds(ended - began + SPARE_CYCLES)
    chip.restore()
    return [site for site in sites if site.moments[0] < ended], ended


def harmful_skips(attack, strikes, ended):
    """Skip the instruction at each of these cycles and addresses, one in a run."""
    chip = attack.chip
    for cycle, address in sorted(strikes):
        if cycle >= ended:
            return
        if cycle > chip.cycles:
            chip.run(cycle - chip.cycles)
        assert chip.cpu().pc == address
        chip.snapshot()
        chip.skip()
        if attack.succeeds(ended - cycle + SPARE_CYCLES):
            yield f"{chip.symbols.describe(address)} at cycle {cycle}"
        chip.restore()


def campaign(attack, moments=1, library=None, most=None):
    """Strikes each site at its first execution and, with more `moments`, at its last and at random
    ones. `library` takes a sample of the library's sites, and `most` of all."""
    dice = random.Random(type(attack).__name__)
    sites, ended = sites_of(attack)

    def is_own(site):
        return not attack.chip.symbols.function_at(site.address).name.startswith(LIBRARY)

    others = [site for site in sites if not is_own(site)]
    if library is not None:
        others = dice.sample(others, min(library, len(others)))
    chosen = [*filter(is_own, sites), *others]
    chosen = dice.sample(chosen, min(most or len(chosen), len(chosen)))
    strikes = {(cycle, site.address) for site in chosen for cycle in site.moments[:moments]}
    title = f"{attack.loader.board.name}, {type(attack).__name__}"
    print(f"{title}: {len(strikes)} skips at {len(chosen)} of {len(sites)} sites")
    return list(harmful_skips(attack, strikes, ended))


def long_campaign(attack, most):
    if os.environ.get("ALL_SKIPS"):
        return campaign(attack, moments=2, library=200)
    return campaign(attack, library=100, most=most)


@on_boards(QUICK)
@pytest.mark.parametrize(("kind", "most"), [(ChangedSlot, 50), (OtherContent, 12)])
def test_a_sample_of_skips(kind, most, board):
    with kind(board) as attack:
        assert campaign(attack, library=50, most=most) == []


@pytest.mark.parametrize("kind", [OtherHeader, WithoutP3])
def test_a_sample_of_skips_in_a_verification(kind):
    with kind() as attack:
        assert campaign(attack, library=50, most=4) == []


@pytest.mark.parametrize("routine", ["start_application", "checked_return"])
def test_a_loader_without_one_of_its_defences_is_noticed(routine):
    jump_to_zero = b"\x0c\x94\x00\x00"
    with ChangedSlot() as attack:
        chip = attack.chip
        chip.write_flash(chip.symbol(routine), RET if routine == "checked_return" else jump_to_zero)
        sites, ended = sites_of(attack)
        assert any(
            harmful_skips(attack, [(site.moments[0], site.address) for site in sites], ended)
        )


@on_boards(QUICK)
@pytest.mark.parametrize("routine", ["memcpy", "memset", "read_page"])
def test_no_wrong_place_or_count_lets_a_copy_reach_the_io_registers(running, routine, board):
    """There it could turn on an interrupt, whose vector lies in the unchecked application."""
    chip, sram = running(board=board).chip, board.chip.sram_start
    source = {"memcpy": sram + 4, "memset": 0, "read_page": 0}[routine]

    def outcome(destination, count):
        chip.restore()
        chip.write_sram(sram, b"keptnew")
        for name, mark in (("restart", 1), ("checked_return", 2)):
            chip.write_flash(chip.symbol(name), bytes([mark, 0xE0]) + RET)  # ldi r16, mark
        registers = bytes(20) + struct.pack("<3H", count, source, destination) + bytes(6)
        left_by = chip.call(routine, registers).registers[16]
        return {1: "restart", 2: "return"}[left_by], chip.read_sram(sram, 4)

    assert outcome(sram, 0) == ("return", b"kept")
    assert outcome(sram - 1, 3) == outcome(sram, 0x10001 - sram) == ("restart", b"kept")
    way_out, written = outcome(sram, 3)
    assert way_out == "return" and written[:3] != b"kep" and written[3:] == b"t"


@on_boards([], slow=QUICK)
@pytest.mark.parametrize(
    ("kind", "most"),
    [
        (ChangedSlot, None),
        (CodeBehindTheApplication, 80),
        (GenuineTrial, 80),
        (ChangedTrial, 80),
        (GenuineOverLeftovers, 40),
        (AnyHeader, 80),
        (AnyKey, 80),
        (OtherContent, 120),
        (OwnKey, 30),
        (OtherHeader, 15),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_no_skip_starts_an_unsigned_application(kind, most, board):
    with kind(board) as attack:
        assert long_campaign(attack, most) == []


@on_boards([], slow=FIRST)
@pytest.mark.parametrize(
    ("kind", "outcome"), [(StagedContent, Outcome.CONTENT), (StagedHeader, Outcome.SIGNATURE)]
)
def test_no_skip_installs_an_unsigned_download(kind, outcome, board):
    """All else that it runs is the line's, too."""
    with kind(board) as attack:
        sites, ended = sites_of(attack)
        attack.loader.run()
        attack.loader.enter()
        assert describe(attack.loader).last_update == outcome
        attack.chip.restore()
        strikes = [
            (site.moments[0], site.address)
            for site in sites
            if attack.chip.symbols.function_at(site.address).name == "receive_staged"
        ]
        assert strikes and list(harmful_skips(attack, strikes, ended)) == []


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "most"), [(AnyUovKey, 100), (OwnUovKey, 30), (WithoutP3, 30)])
def test_no_skip_starts_an_unsigned_application_under_uov(kind, most):
    with kind() as attack:
        assert long_campaign(attack, most) == []
