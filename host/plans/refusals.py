"""Refusals that say what would work: another chip, an option, or a recommended set."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mqavr.chips import CHIPS
from mqavr.errors import InputError
from mqavr.schemes.check_key import require_user_bits
from mqavr.sets import SETS

if TYPE_CHECKING:
    from mqavr.plans.base import Plan

Shortfall = Callable[["Plan"], str | None]
_MOST_SETS_NAMED = 3


def explain(plan: "Plan", shortfall: Shortfall) -> str | None:
    """The shortfall of a plan with the ways around it, or None if it has none."""
    cause = shortfall(plan)
    if cause is None:
        return None
    ways = ["--target host"]
    if plan.offers_compact and not shortfall(plan.but(compact=True)):
        ways.insert(0, "--compact")
    chips = [name for name, chip in CHIPS.items() if not shortfall(plan.but(chip, layout_of=None))]
    if chips:
        ways.insert(0, f"--chip {_either(chips)}")
    if sets := list(_recommended(plan, shortfall))[:_MOST_SETS_NAMED]:
        ways.append(f"on this chip {_either(sets)}")
    return f"{cause}; use {'; or '.join(ways)}"


def check_options(plan: "Plan") -> None:
    """Refuse an option that the set does not have."""
    options = plan.options
    if options.hardened and not plan.offers_hardened:
        raise InputError(
            f"{plan.name} has no hardened build on the {plan.chip.title}: that verifies twice, and "
            "so needs a public key in flash and a set that signs there; use uov-ip"
        )
    if options.compact and not plan.offers_compact:
        raise InputError(
            f"{plan.name} has no compact build on the {plan.chip.title}; it is for sets whose "
            "public key is dense and lies in flash, such as uov-ip"
        )
    if options.check_bits and not plan.offers_check_key:
        raise InputError(
            f"{plan.name} has no check key; it is for sets whose public key is one dense map, "
            "such as uov-ip"
        )
    if options.check_bits:
        require_user_bits(options.check_bits)
    if options.cache and not plan.offers_cache:
        raise InputError(
            f"{plan.name} has no key cache on the {plan.chip.title}; it is for sets that expand "
            "their keys and leave flash to spare, such as uov-ip"
        )


def _recommended(plan: "Plan", shortfall: Shortfall) -> Iterator[str]:
    """Advice never points to a research set."""
    from mqavr.plans import plan_for  # the plans' table needs this module first

    for row in SETS.values():
        if row.status != "recommended" or row.name == plan.name:
            continue
        other = plan_for(row.scheme, plan.chip)
        if not shortfall(other):
            yield row.name
        elif other.offers_compact and not shortfall(other.but(compact=True)):
            yield f"{row.name} --compact"


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
