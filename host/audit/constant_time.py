"""Signing with marked secrets: nothing may depend on them but data, and none may stay behind."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mqavr.audit.source_lines import describe
from mqavr.device import Device, build_firmware, open_device
from mqavr.device.eeprom_image import RECORD_ADDRESSES
from mqavr.device.flash_map import FlashMap
from mqavr.device.key_loader import Derived
from mqavr.errors import InputError
from mqavr.plans import Plan
from mqavr.samples import sample, sample_keys
from mqavr.schemes.base import SEED_BYTES
from mqavr.serial_client.protocol import RANDOM_BYTES
from mqavr.simulator.taint import Place, SecretByte, Site, SiteKind, TaintTracker

_FAULTS = {
    SiteKind.BRANCH: "a branch depends on a secret",
    SiteKind.SKIP: "a skip depends on a secret",
    SiteKind.JUMP: "an indirect jump depends on a secret",
    SiteKind.ADDRESS: "a secret address leaves SRAM, so the access time depends on it",
    SiteKind.UART: "a secret reaches the UART",
    SiteKind.PERIPHERAL: "a secret reaches a peripheral",
    SiteKind.UNBOUNDED: "a secret address may leave SRAM",
}

BOUNDED_BY_CONSTRUCTION = {
    "mqavr_gf_lu_factor": "the pivot's row, and two exponents added",
    "mqavr_gf_lu_solve": "the pivot's position",
    "mqavr_aes_ctr_madd_pair": "one of two sums",
    "mqavr_gf16_pivot": "the pivot's row",
    "mqavr_mayo_solve": "the pivot's row",
    "mqavr_mqq_gather_bits": "an entry of a permutation",
}
"""Kernels whose secret addresses stay inside one array for a reason that masks cannot follow."""

_TIMED_KEYS, _TIMED_MESSAGES = 2, 3
_ATTEMPT_MARGIN = 1.5
"""A second attempt takes more than half as long as a whole signature."""


@dataclass
class Report:
    set: str
    paths: list[str] = field(default_factory=list)
    """The ways of signing that were followed."""
    problems: list[str] = field(default_factory=list)
    declassified: list[str] = field(default_factory=list)
    bounded_by_construction: list[str] = field(default_factory=list)
    first_attempt_cycles: int = 0


def audit(plan: Plan) -> Report:
    """Follow every way in which the simulated device signs with this set."""
    if plan.sign_refusal:
        raise InputError(plan.sign_refusal)
    with open_device(plan) as device:
        auditor = _Auditor(device)
        auditor.compare_times()
        for path, follow in auditor.paths():
            auditor.report.paths.append(path)
            follow()
        return auditor.finish()


class _Auditor:
    def __init__(self, device: Device) -> None:
        assert device.simulator
        self._device, self._simulator, self._scheme = device, device.simulator, device.scheme
        self._plan = device.plan
        hardened = self._plan.options.hardened
        self._entry = "mqavr_sign_checked" if hardened else "mqavr_sign_digest"
        seed_copies = ["session_key", *["inverted_session_seed"] * hardened]
        self._seed_places = [self._simulator.symbol(name) for name in seed_copies]
        self._key = sample_keys(self._scheme.name)[0]
        self._case = sample(self._scheme)
        self._slots = FlashMap.of(self._plan)
        self._sites: set[Site] = set()
        self._residue: set[tuple[str, SecretByte]] = set()
        self.report = Report(self._scheme.name)

    def compare_times(self) -> None:
        cycles = []
        for key_index in range(_TIMED_KEYS):
            key = sample_keys(self._scheme.name, key_index)[0]
            self._device.load_secret(key.data, key.key_id)
            for index in range(_TIMED_MESSAGES):
                case = sample(self._scheme, key_index * _TIMED_MESSAGES + index)
                cycles.append(self._device.sign([case.message], case.salt).cycles_total)
        first = {count for count in cycles if count < _ATTEMPT_MARGIN * min(cycles)}
        self.report.first_attempt_cycles = min(first)
        if len(first) > 1:
            self.report.problems.append(
                f"a first attempt takes from {min(first):,} to {max(first):,} cycles"
            )

    def paths(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "loaded key", lambda: self._sign("host")
        if self._plan.secret_flash_optional:
            yield "seed only", lambda: self._sign("none")
        if self._plan.can_prepare:
            yield "offline/online", self._sign_online
        yield "provisioned key", self._sign_provisioned

    def finish(self) -> Report:
        report, symbols = self.report, self._simulator.symbols
        addresses = [site.address for site in self._sites]
        addresses += [byte.writer for _, byte in self._residue]
        places = describe(build_firmware(self._plan), symbols, addresses)
        for kind, address in sorted(self._sites):
            function = symbols.function_at(address).name
            if kind == SiteKind.DECLASSIFY:
                report.declassified.append(places[address])
            elif kind == SiteKind.UNBOUNDED and function in BOUNDED_BY_CONSTRUCTION:
                report.bounded_by_construction.append(function)
            else:
                report.problems.append(f"{_FAULTS[kind]} in {places[address]}")
        left = Counter((when, byte.place, byte.writer) for when, byte in self._residue)
        for (when, place, writer), count in sorted(left.items()):
            origin = f", from {places[writer]}" if place in (Place.REGISTER, Place.SRAM) else ""
            report.problems.append(f"{count} secret bytes are left in {place.name} {when}{origin}")
        for lines in (report.problems, report.declassified, report.bounded_by_construction):
            lines[:] = dict.fromkeys(lines)
        return report

    def _load(self, derived: Derived) -> TaintTracker:
        self._device.load_secret(self._key.data, self._key.key_id, derived)
        tracker = TaintTracker(self._simulator)
        for place in self._seed_places:
            tracker.mark_sram(place, SEED_BYTES)
        tracker.mark_flash(self._slots.session.start, self._slots.session.data_bytes)
        return tracker

    def _sign(self, derived: Derived) -> None:
        tracker = self._load(derived)
        tracker.watch_return(self._entry)
        self._device.sign([self._case.message], self._case.salt)
        self._collect(tracker)

    def _sign_online(self) -> None:
        tracker = self._load("host")
        tracker.watch_return("mqavr_sign_prepared")
        self._device.prepare()
        self._device.sign([self._case.message], self._case.salt)
        self._collect(tracker)

    def _sign_provisioned(self) -> None:
        self._device.provision(self._key.data, self._key.key_id)
        tracker = TaintTracker(self._simulator)
        tracker.mark_eeprom(RECORD_ADDRESSES[0], SEED_BYTES + RANDOM_BYTES)
        tracker.mark_flash(self._slots.provisioned.start, self._slots.provisioned.data_bytes)
        tracker.watch_return(self._entry)
        self._device.sign_provisioned([self._case.message])
        self._collect(tracker)

    def _collect(self, tracker: TaintTracker) -> None:
        # The reply to one more request shows that the last is over.
        self._device.client.info()
        self._sites.update(tracker.sites())
        key_slots = {place + offset for place in self._seed_places for offset in range(SEED_BYTES)}
        for when, at_return in (("as the library returns", True), ("after the reply", False)):
            self._residue.update(
                (when, byte)
                for byte in tracker.residue(at_return)
                if not (byte.place == Place.SRAM and byte.position in key_slots)
            )
