"""Verifying with a marked check key: nothing but the verdict may depend on it."""

from mqavr.audit.findings import Findings, Report
from mqavr.device import Device
from mqavr.device.flash_map import FlashMap
from mqavr.samples import sample, sample_keys
from mqavr.simulator.taint import TaintTracker

_CHECK_KEYS = 3


def audit_check_key(device: Device, findings: Findings, report: Report) -> None:
    """Follow a valid and an invalid signature, each under several fresh check keys."""
    secret, public = sample_keys(device.scheme.name)
    case = sample(device.scheme)
    signature = device.scheme.sign(secret.data, [case.message], case.salt)
    slot = FlashMap.of(device.plan).public
    entry = "mqavr_verify_copy" if device.plan.options.hardened else "mqavr_verify_digest"
    assert device.simulator
    for kind, message in (("valid", case.message), ("invalid", case.message[::-1])):
        report.paths.append(f"check key with {kind} signature")
        cycles, made_public = set(), set()
        for _ in range(_CHECK_KEYS):
            device.load_public(public.data, public.key_id)
            tracker = TaintTracker(device.simulator)
            tracker.mark_flash(slot.start, slot.data_bytes)
            tracker.watch_return(entry)
            verdict = device.verify([message], signature)
            device.client.info()  # its reply shows that the last request is over
            findings.collect(tracker)
            cycles.add(verdict.cycles_total)
            made_public.add(tracker.made_public())
            if verdict.valid != (kind == "valid"):
                report.problems.append(f"a check key misjudges a signature that is {kind}")
        if len(cycles) > 1:
            report.problems.append(
                f"verifying takes from {min(cycles):,} to {max(cycles):,} cycles, by the check key"
            )
        # The tracker trusts what the firmware declares public, so that is compared instead.
        if len(made_public) > 1:
            report.problems.append("verifying makes more of the check key public than the verdict")
