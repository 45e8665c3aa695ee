"""Signing with marked secrets: nothing may depend on them but data, and none may stay behind."""

from collections.abc import Callable, Iterator

from mqavr.audit.check_key import audit_check_key
from mqavr.audit.findings import Findings, Report
from mqavr.device import Device, build_firmware, open_device
from mqavr.device.eeprom_image import RECORD_ADDRESSES
from mqavr.device.flash_map import FlashMap
from mqavr.device.key_loader import Derived
from mqavr.errors import InputError
from mqavr.plans import Plan
from mqavr.samples import sample, sample_keys
from mqavr.serial_client.protocol import RANDOM_BYTES
from mqavr.simulator.taint import TaintTracker

_TIMED_KEYS, _TIMED_MESSAGES = 2, 3
_ATTEMPT_MARGIN = 1.5
"""A second attempt takes more than half as long as a whole signature."""


def audit(plan: Plan) -> Report:
    """Follow every way in which the simulated device signs, and its check key if it has one."""
    refusal = plan.verify_refusal if plan.options.check_bits else plan.sign_refusal
    if refusal:
        raise InputError(refusal)
    report, findings = Report(plan.scheme.name, plan.chip.name), Findings()
    with open_device(plan) as device:
        assert device.simulator
        if plan.options.check_bits:
            audit_check_key(device, findings, report)
        if plan.can_sign:
            auditor = _Auditor(device, findings, report)
            auditor.compare_times()
            for path, follow in auditor.paths():
                report.paths.append(path)
                follow()
        findings.add_to(report, build_firmware(plan), device.simulator.symbols)
    return report


class _Auditor:
    def __init__(self, device: Device, findings: Findings, report: Report) -> None:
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
        self._seed_bytes = len(self._plan.device_secret(self._key.data).seed)
        self._findings, self.report = findings, report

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

    def _load(self, derived: Derived) -> TaintTracker:
        self._device.load_secret(self._key.data, self._key.key_id, derived)
        tracker = TaintTracker(self._simulator)
        for place in self._seed_places:
            tracker.mark_sram(place, self._seed_bytes)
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
        tracker.mark_eeprom(RECORD_ADDRESSES[0], self._seed_bytes + RANDOM_BYTES)
        tracker.mark_flash(self._slots.provisioned.start, self._slots.provisioned.data_bytes)
        tracker.watch_return(self._entry)
        self._device.sign_provisioned([self._case.message])
        self._collect(tracker)

    def _collect(self, tracker: TaintTracker) -> None:
        # The reply to one more request shows that the last is over.
        self._device.client.info()
        seeds = {place + i for place in self._seed_places for i in range(self._seed_bytes)}
        self._findings.collect(tracker, seeds)
