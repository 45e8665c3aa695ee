"""Faults in the library by itself: a program signs with mqavr_init, _update and _sign_final.

Only the library's instructions are struck. A second signature follows, to show lasting damage."""

import functools
from collections.abc import Sequence
from pathlib import Path

from mqavr.audit.harm import Outcome, SigningKey, is_part_of
from mqavr.audit.injector import Ending, Fault, Injector, Site, Step
from mqavr.build import build_program
from mqavr.errors import DeviceError
from mqavr.plans import Plan
from mqavr.serial_client.protocol import LIBRARY_OK
from mqavr.simulator import Simulator

_TEXT_BYTES = 140
"""More than a block of SHAKE256."""
_PROGRAM = ("main", "program_", "__vector")


def build_signer(plan: Plan, in_steps: bool = False) -> Path:
    macros = {"TEXT_BYTES": _TEXT_BYTES, "KEY_ADDRESS": _key_address(plan), "IN_STEPS": in_steps}
    flags = [f"-D{name}={value:d}UL" for name, value in macros.items()]
    return build_program(plan, [Path(__file__).with_suffix(".c")], flags)


def _key_address(plan: Plan) -> int:
    """Of the `mqavr_secret_key`, in the last page. The key's data lies below it."""
    return plan.chip.application - plan.chip.page


class ThreeCalls:
    """The signature under attack, rehearsed on the victim."""

    def __init__(self, plan: Plan, victim: Simulator, regions: Sequence[int]) -> None:
        self._scheme, self._key, self.symbols = plan.scheme, SigningKey(plan), victim.symbols
        texts = [bytes(range(index, index + _TEXT_BYTES)) for index in (1, 2)]
        secret = plan.device_secret(self._key.secret)
        flash = secret.flash + plan.self_check_appendix(self._key.secret)
        address = _key_address(plan) - len(flash) if flash else 0
        victim.write_flash(address, flash)
        victim.write_flash(_key_address(plan), secret.seed + address.to_bytes(4, "little"))
        victim.power_cycle()
        victim.run_until_idle()
        victim.send(b"\0")
        victim.run_until_idle()
        earlier = victim.receive()
        self.injector = Injector(victim, [Step(b"\1"), Step(b"\2", struck=False)], regions)
        self._due = functools.cache(
            lambda step, salt: plan.scheme.sign(self._key.secret, [texts[step]], salt)
        )
        self._sound = [self._parts(line)[2] for line in (earlier, *self.injector.rehearsed)]
        if self._harm(0, self.injector.rehearsed[0], trusted=b"") or not any(self._sound[1]):
            raise DeviceError("without any fault, the library's signature is not the reference's")
        sites = self.injector.sites()
        self.sites = [site for site in sites if not self.function_of(site).startswith(_PROGRAM)]

    def function_of(self, site: Site) -> str:
        return self.symbols.function_at(site.address).source_name

    def is_sending(self, site: Site, cycle: int) -> bool:
        return False

    def outcome(self, fault: Fault) -> Outcome:
        run = self.injector.run(fault)
        size = len(self.injector.rehearsed[0])
        for step, line in run.changed.items():
            for start in range(0, len(line), size):  # a program that is astray may answer often
                if harm := self._harm(step, line[start : start + size], self._sound[1 + step]):
                    return harm
        if run.ending >= Ending.CRASHED:
            return Outcome.SILENT
        is_right = all(line[:1] == bytes([LIBRARY_OK]) for line in run.changed.values())
        return Outcome.RIGHT if is_right else Outcome.REFUSED

    def _parts(self, line: bytes) -> tuple[bytes, bytes, bytes]:
        start = 1 + self._scheme.salt_bytes
        return line[:1], line[1:start], line[start:]

    def _harm(self, step: int, line: bytes, trusted: bytes) -> Outcome | None:
        """The caller's salt is not the library's to check. So the reference's signature is sound
        for whichever salt was hashed, as long as that shows no secret."""
        status, salt, signature = self._parts(line)
        if self._key.shows_in(signature):
            return Outcome.LEAK
        if signature == trusted or len(salt) < self._scheme.salt_bytes:
            return None
        is_whole = len(signature) == self._scheme.signature_bytes
        if status != bytes([LIBRARY_OK]) or not is_whole:
            if not any(signature) or any(is_part_of(signature, each) for each in self._sound):
                return None
            if is_part_of(signature, self._due(step, salt)):
                return None
        elif signature == self._due(step, salt):
            return None
        return self._key.kind_of_faulty(signature, self._sound)
