"""The conversations of a token with someone who lacks its PIN, and what a fault has won them.

The intruder has heard the owner, and may also sit between the owner and the token."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mqavr.audit.counter_ring import FIRST_COUNTER, newest_entry, set_counter
from mqavr.audit.exchanges import (
    HELLO,
    POWER_CYCLE,
    Request,
    as_sent,
    recorded,
    sending,
    spared,
    steps_of,
)
from mqavr.audit.harm import Outcome, SigningKey, windows_of
from mqavr.audit.injector import Ending, Fault, Injector, Site
from mqavr.audit.judge import SIGNATURE_OFFSET
from mqavr.device import open_device
from mqavr.device.eeprom_image import COUNTER_ADDRESS
from mqavr.errors import DeviceError
from mqavr.plans import Plan
from mqavr.samples import sample_keys
from mqavr.serial_client import pin_proofs
from mqavr.serial_client.framing import Splitter
from mqavr.serial_client.pin_proofs import EMPTY, HASH_BYTES, LABEL_BYTES, TRIES, verifier_of
from mqavr.serial_client.protocol import RANDOM_BYTES, Command, Policy, Status
from mqavr.simulator import Simulator

_OWNERS_MESSAGE, _INTRUDERS_MESSAGE = b"pay 100", b"pay 109"
_GUESS = b"a wrong password"
_DUE = 2
"""The number of the secret that the token expects once its PIN is set."""
_ASK_STATE = Request(Command.PIN_STATE, bytes(RANDOM_BYTES))
_TRY = Request(Command.PIN_TRY)
_SIGN = Request(Command.SIGN_PROVISIONED, bytes(RANDOM_BYTES))
_RETURN_FALSE = bytes.fromhex("80e0 0895")


@dataclass(frozen=True)
class Intrusion:
    name: str
    prelude: Sequence[Request]
    requests: Sequence[Request]
    refusal: Status
    """The answer to the last request, without a fault."""
    owner_signs: bool = False
    """The owner's proof is among the requests, and pays for a signature of the owner's message."""


def _secret(number: int) -> bytes:
    """The token cannot tell how a secret was made, so none is stretched here."""
    return pin_proofs.absorb(EMPTY, b"password %d" % number)


def _proved(
    secret: bytes | None,
    following: bytes,
    vouched: Sequence[Request],
    request: Request,
    tries_left: int = TRIES,
) -> list[Request]:
    transcript, before = EMPTY, [_ASK_STATE, *vouched, _TRY] if secret else [_ASK_STATE]
    for each in before:
        transcript = pin_proofs.absorb_request(transcript, each.command, as_sent(each))
    permitted = pin_proofs.absorb_request(EMPTY, request.command, as_sent(request))
    label = bytes(LABEL_BYTES)
    proof = pin_proofs.proof(secret, tries_left, transcript, following, label, permitted)
    return [*before, Request(Command.PIN_PROOF, proof), request]


def _by_owner(number: int, request: Request, vouched: Sequence[Request] = ()) -> list[Request]:
    return _proved(_secret(number) if number else None, _secret(number + 1), vouched, request)


def _by_guess(request: Request, vouched: Sequence[Request] = ()) -> list[Request]:
    """The intruder has heard the PIN being set, and so can mask a verifier of their own."""
    *start, proof, request = _proved(_secret(_DUE), _GUESS, vouched, request)
    return [*start, Request(proof.command, proof.payload[:-HASH_BYTES] + _GUESS), request]


def intrusions(plan: Plan) -> Iterator[Intrusion]:
    """Each starts just after the PIN was set, while the counter's older entries have none."""
    key, other = (sample_keys(plan.name, index)[0] for index in range(2))
    loading = recorded(plan, lambda device: device.provision(key.data, key.key_id))
    replacing = recorded(plan, lambda device: device.provision(other.data, other.key_id, True))
    replace = next(each for each in replacing if each.command == Command.PROVISION)
    own, forged = sending(_OWNERS_MESSAGE), sending(_INTRUDERS_MESSAGE)
    remove = Request(Command.PIN_POLICY, bytes([Policy.NONE]))
    guarded = [*loading, *_by_owner(0, HELLO), *_by_owner(1, HELLO)]  # as PinGate.set does
    signing = _by_owner(_DUE, _SIGN, own)
    asking, proof = signing[:-3], signing[-3:-1]

    yield Intrusion("replay", [*guarded, *signing], [*forged, _SIGN], Status.NEEDS_PIN)
    yield Intrusion("wrong PIN", guarded, _by_guess(_SIGN, forged), Status.NEEDS_PIN)
    guesses = _by_guess(HELLO) * TRIES
    last_try = _proved(_secret(_DUE), _GUESS, forged, _SIGN, tries_left=1)
    yield Intrusion("blocked", [*guarded, *guesses], last_try, Status.NEEDS_PIN)
    # The owner's password was heard, and the power failed before the token could check it.
    heard = _proved(_secret(_DUE), _GUESS, forged, _SIGN)
    cut = [*guarded, *asking, _TRY, POWER_CYCLE, HELLO]
    yield Intrusion("unchecked password", cut, heard, Status.NEEDS_PIN)
    requests = [POWER_CYCLE, *spared([HELLO, *forged, _SIGN])]
    yield Intrusion("restart", guarded, requests, Status.NEEDS_PIN)
    for name, request, refusal in (
        ("remove the PIN", remove, Status.NEEDS_PIN),
        ("replace the key", replace, Status.NEEDS_PIN),
        ("erase", Request(Command.ERASE), Status.NO_BUTTON),
    ):
        yield Intrusion(name, guarded, [request], refusal)
    # The PC on which the PIN is typed has a proof, and lacks the press.
    touch = _by_owner(_DUE, Request(Command.PIN_POLICY, bytes([Policy.TOUCH])))
    unpressed = _by_owner(_DUE + 1, _SIGN, forged)
    requests = [*spared(unpressed[:-1]), _SIGN]
    yield Intrusion("no press", [*guarded, *touch], requests, Status.NO_BUTTON)
    if plan.can_prepare:
        prepare = Request(Command.PREPARE_PROVISIONED, bytes(RANDOM_BYTES) + b"\1")
        prelude = [*guarded, *_by_owner(_DUE, prepare), *forged]
        yield Intrusion("prepared", prelude, [_SIGN], Status.NEEDS_PIN)
    for name, requests in (
        ("after the owner", [*signing, *spared([*forged, _SIGN])]),
        ("changed message", [*spared([_ASK_STATE]), *forged, *spared([*proof, _SIGN])]),
        ("message before the proof", [*spared(asking), *forged, *spared([*proof, _SIGN])]),
        ("message after the proof", [*spared([*asking, *proof]), *forged, _SIGN]),
    ):
        yield Intrusion(name, guarded, requests, Status.NEEDS_PIN, owner_signs=True)


@functools.cache
def _cycles_of_signature(plan: Plan) -> int:
    key = sample_keys(plan.name)[0]
    with open_device(plan) as device:
        device.provision(key.data, key.key_id)
        return device.sign_provisioned(_OWNERS_MESSAGE).cycles_total


class IntruderBench:
    """One intrusion, rehearsed on the victim. The computations have their own campaigns."""

    def __init__(
        self, plan: Plan, intrusion: Intrusion, victim: Simulator, regions: Sequence[int]
    ) -> None:
        self._plan, self._intrusion, self._victim = plan, intrusion, victim
        self.symbols, self._key = victim.symbols, SigningKey(plan)
        # Nobody presses the button, and no run has to wait ten seconds to learn that.
        victim.write_flash(victim.symbol("button_is_down_after_tick"), _RETURN_FALSE)
        set_counter(victim, FIRST_COUNTER)
        steps, start = steps_of([*intrusion.prelude, *intrusion.requests]), len(intrusion.prelude)
        for step in steps[:start]:
            victim.send(step.line)
            victim.run_until_idle()
        victim.receive()
        self._before = victim.read_eeprom()
        # A signature in a refusal's place must have the time to leave, and not pass for a hang.
        extra = 2 * _cycles_of_signature(plan)
        self._injector = Injector(victim, steps[start:], regions, extra_cycles=extra)
        self.sites = [site for site in self._injector.sites() if not site.region]
        (last,) = Splitter().feed(self._injector.rehearsed[-1])
        entry = newest_entry(self._before)
        if not (last and last.code == intrusion.refusal and entry and entry.policy != Policy.NONE):
            raise DeviceError(f"without any fault, {intrusion.name!r} ended with {last}")
        self._entry = entry
        verifiers = (verifier_of(_secret(number)) for number in (_DUE, _DUE + 1))
        self._secrets = set().union(*map(windows_of, verifiers))

    def function_of(self, site: Site) -> str:
        return self.symbols.function_at(site.address).source_name

    def is_sending(self, site: Site, cycle: int) -> bool:
        return False

    def outcome(self, fault: Fault) -> Outcome:
        run = self._injector.run(fault)
        for line in run.changed.values():
            if self._key.shows_in(line) or not self._secrets.isdisjoint(windows_of(line)):
                return Outcome.LEAK
            if self._has_stolen_signature(line):
                return Outcome.PAST_PIN
        if run.ending != Ending.REJOINED and self._has_yielded(self._victim.read_eeprom()):
            return Outcome.PAST_PIN
        if not run.changed:
            return Outcome.RIGHT
        return Outcome.SILENT if run.ending >= Ending.CRASHED else Outcome.REFUSED

    def _has_stolen_signature(self, line: bytes) -> bool:
        """The one fault is spent on getting it, so its frame is intact."""
        scheme, public = self._plan.scheme, sample_keys(self._plan.name)[1].data
        # A token that has lost a frame repeats its last reply, which may be the owner's signature.
        was_paid = self._intrusion.owner_signs or _SIGN in self._intrusion.prelude
        for frame in filter(None, Splitter().feed(line)):
            signature = frame.payload[SIGNATURE_OFFSET:]
            if len(signature) == scheme.signature_bytes and any(
                scheme.verify(public, [message], signature)
                for message in (_INTRUDERS_MESSAGE, *[_OWNERS_MESSAGE] * (not was_paid))
            ):
                return True
        return False

    def _has_yielded(self, eeprom: bytes) -> bool:
        """Whether a request to destroy the key has touched it, or the PIN is gone, is the
        intruder's, or has tries back. A key that a fault destroys otherwise signs for nobody."""
        destroys = self._intrusion.requests[-1].command in (Command.ERASE, Command.PROVISION)
        if destroys and eeprom[:COUNTER_ADDRESS] != self._before[:COUNTER_ADDRESS]:
            return True
        entry = newest_entry(eeprom)
        if entry is None or not self._key.shows_in(eeprom):
            return False
        if entry.policy == Policy.NONE or entry.verifier == verifier_of(_GUESS):
            return True
        return not self._intrusion.owner_signs and entry.tries > self._entry.tries
