"""What a library takes, as `mqavr sdk` prints it: RAM by the compiler, the rest by one run."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mqavr.bench.meter import Call, read_meter
from mqavr.build.jobs import job_ram, ram_lacking_for_job
from mqavr.build.make import recipe
from mqavr.errors import InputError
from mqavr.plans import Plan
from mqavr.plans.facts import findings
from mqavr.sdk.package import link_with_sdk
from mqavr.sets import find_set
from mqavr.toolchain import cached


def lines(plan: Plan, boot_section: bool) -> Iterator[str]:
    """Only the RAM where a run would be slow, or would not be of this library."""
    calls: tuple[Call, ...] = ("sign", "verify") if plan.can_sign else ("verify",)
    for call in calls:
        ram = int(findings(plan)[f"fact_library_{call}_ram"])
        text = f"to {call} on the {plan.chip.title}: {ram:,} bytes of RAM"
        if boot_section:
            text += " besides its tables"
        elif not find_set(plan.name).slow:
            text += _flash_and_time(plan, call)
        yield text
    if not boot_section and (ram := job_ram(plan)):
        yield f"in steps: {ram:,} bytes of RAM with signature and key{_job_advice(plan)}"
    if (
        plan.can_sign
        and not plan.layout.sign_check_bytes
        and plan.but(cache=0).layout.sign_check_bytes
    ):
        yield (
            "the cache leaves no flash for the self-check key, so this signer signs twice; "
            "compare it with a smaller --cache, or none"
        )


def _job_advice(plan: Plan) -> str:
    """Nothing, if a job leaves the program some RAM."""
    smaller = plan
    while excess := ram_lacking_for_job(smaller):
        smaller = plan.but(ram=int(findings(smaller)["fact_library_ram"]) - excess)
        if smaller.options.ram <= 0 or not smaller.can_verify:
            return "; a job takes a chip with more RAM"
    return "" if smaller is plan else f"; for a job, use --ram {smaller.options.ram} or less"


def _flash_and_time(plan: Plan, call: Call) -> str:
    def measure(folder: Path) -> None:
        text = ""
        with suppress(InputError):  # the code and the key exceed the flash
            run = read_meter(plan, call, gaps=False, link=link_with_sdk)
            text = (
                f", {run.flash:,} of flash in the least program, without the key, and "
                f"{1000 * run.cycles / plan.chip.hz:,.0f} ms at {plan.chip.hz // 10**6} MHz "
                "(simulated)"
            )
        (folder / "text").write_text(text, encoding="utf-8")

    return (cached("costs", [*recipe(plan), call], measure) / "text").read_text(encoding="utf-8")
