"""The RAM of a program that signs or verifies in steps."""

from mqavr.build.description import describe_library
from mqavr.plans import Plan
from mqavr.plans.facts import findings

_ADDRESS_BYTES = 4
_PROGRAM_BYTES = 64


def job_ram(plan: Plan, with_stack: bool = True) -> int:
    """With signature and key; 0 if the library has no jobs.

    As the linker counts: it keeps a blocking call's stack free, although a job has its own."""
    library = describe_library(plan)

    def size(name: str) -> int:
        return library.number(f"MQAVR_{name}_BYTES") or 0

    if plan.layout.signature_streamed or not size("JOB"):
        return 0
    verifier = int(findings(plan)["fact_library_verify_ram"])
    always = verifier - size("VERIFY_WORKSPACE") - size("VERIFY_STACK")
    stack = max(size("VERIFY_STACK"), size("SIGN_STACK")) * with_stack
    return always + size("JOB") + size("SIGNATURE") + size("SEED") + _ADDRESS_BYTES + stack


def ram_lacking_for_job(plan: Plan, with_stack: bool = True) -> int:
    """0 if a job leaves the least program its RAM."""
    return max(0, job_ram(plan, with_stack) + _PROGRAM_BYTES - plan.chip.sram)
