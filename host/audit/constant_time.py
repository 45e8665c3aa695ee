"""Working with marked secrets: nothing may depend on them but data, and none may stay behind."""

from mqavr.audit.check_key import audit_check_key
from mqavr.audit.findings import Report
from mqavr.audit.signing import audit_signing
from mqavr.audit.subjects import open_subject
from mqavr.errors import InputError
from mqavr.plans import Plan


def refusal_of(plan: Plan) -> str | None:
    """Why the device would hold no secret to audit."""
    return plan.verify_refusal if plan.options.check_bits else plan.sign_refusal


def audit(plan: Plan) -> Report:
    """Follow the simulated device's check key, if it has one, and every way in which it signs."""
    if refusal := refusal_of(plan):
        raise InputError(refusal)
    report = Report(plan.scheme.name, plan.chip.name)
    with open_subject(plan) as subject:
        if plan.options.check_bits:
            audit_check_key(subject, report)
        if plan.can_sign:
            audit_signing(subject, report)
    return report
