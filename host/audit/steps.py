"""A job with marked secrets. Between its steps they may lie only in the job, the key and the
library's own memory, and afterwards only in the key. steps.c is the other half."""

from collections import Counter
from pathlib import Path

from mqavr.audit.findings import Report
from mqavr.audit.source_lines import describe
from mqavr.build import build_program
from mqavr.build.jobs import ram_lacking_for_job
from mqavr.plans import Plan
from mqavr.samples import sample, sample_keys
from mqavr.serial_client.protocol import LIBRARY_OK
from mqavr.simulator import Simulator
from mqavr.simulator.taint import Place, TaintTracker

_BUSY, _NO_JOB = 0x20, 0x21
_MAY_HOLD_SECRETS = ("job", "key", "mqavr_gf_exp", "mqavr_aes_stream", "mqavr_aes_soft")
_AES_UNIT = (Place.AES_STATE, Place.AES_KEY)
_SAVED_REGISTERS = 18
"""On the stack of a job that waits, below its return address."""


def audit_steps(plan: Plan, report: Report) -> None:
    """Each kind of job that has a secret: run to its end, and cancelled half-way."""
    if ram_lacking_for_job(plan, with_stack=False):
        return  # No program has a job on this chip.
    for signs in [True] * plan.can_sign + [False] * bool(plan.options.check_bits):
        secret, public = sample_keys(plan.name)
        if signs:
            key = plan.device_secret(secret.data)
            seed, flash = key.seed, key.flash + plan.self_check_appendix(secret.data)
        else:
            seed, flash = b"", plan.layout.device_public(public.data)
        address = plan.chip.application - len(flash)
        flags = [f"-DSIGNS={signs:d}", f"-DKEY_ADDRESS={address}UL"]
        elf = build_program(plan, [Path(__file__).with_suffix(".c")], flags)
        with Simulator(elf, chip=plan.chip, bare=True) as chip:
            chip.write_flash(address, flash)
            tracker = TaintTracker(chip, workspace=_place(chip, "job"))
            tracker.mark_flash(address, len(flash) - signs * plan.layout.public_check_bytes)
            if signs:
                chip.write_sram(
                    chip.symbol("key"), seed + (address if flash else 0).to_bytes(4, "little")
                )
                tracker.mark_sram(chip.symbol("key"), len(seed))
            else:
                signature = plan.scheme.sign(secret.data, [b""], sample(plan.scheme).salt)
                chip.write_sram(chip.symbol("signature"), signature)
            path = "in steps" if signs else "check key in steps"
            steps = _follow_job(tracker, report, path)
            _follow_job(tracker, report, "cancelled", cancel_after=steps // 2)


def _follow_job(tracker: TaintTracker, report: Report, path: str, cancel_after: int = 0) -> int:
    """Looks at the 1st, 2nd, 4th, 8th ... pause in each place; all would take minutes. Returns
    the number of steps."""
    chip, visits = tracker.simulator, Counter[bytes]()
    tracker.watch_return("run_job")
    while (outcome := _next_outcome(chip)) == _BUSY:
        visits[place := _place_of_pause(chip)] += 1
        if visits.total() == cancel_after:
            chip.write_sram(chip.symbol("outcome"), bytes([_NO_JOB]))
        elif not cancel_after and visits[place].bit_count() == 1:
            _look_between_steps(tracker, report)
    if outcome != (_NO_JOB if cancel_after else LIBRARY_OK):
        report.add_problem(f"a job ends with status {outcome}")
    report.add_path(path, tracker, _place(chip, "key"))
    return visits.total()


def _next_outcome(chip: Simulator) -> int:
    chip.run(1)
    chip.run_until("between_steps")
    return chip.read_sram(chip.symbol("outcome"), 1)[0]


def _place_of_pause(chip: Simulator) -> bytes:
    """The job's stack pointer and return address."""
    pointer = chip.read_sram(chip.symbol("mqavr_shared_running") + 1, 2)
    top = int.from_bytes(pointer, "little") + 1 + _SAVED_REGISTERS
    return pointer + chip.read_sram(top, chip.chip.pc_bytes)


def _look_between_steps(tracker: TaintTracker, report: Report) -> None:
    chip = tracker.simulator
    allowed = {address for name in _MAY_HOLD_SECRETS for address in _place(chip, name)}
    strays = {
        (byte.place, byte.writer)
        for byte in tracker.residue(at_return=False)
        if byte.place not in _AES_UNIT
        and not (byte.place == Place.SRAM and byte.position in allowed)
    }
    assert chip.elf
    for place, writer in sorted(strays):
        origin = describe(chip.elf, chip.symbols, [writer])[writer]
        report.add_problem(f"a secret lies in {place.name} between steps, from {origin}")


def _place(chip: Simulator, name: str) -> range:
    if name not in chip.symbols:
        return range(0)
    return range(chip.symbol(name), chip.symbol(name) + chip.symbols[name].size)
