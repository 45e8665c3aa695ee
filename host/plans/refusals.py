"""Refusals that say what would work: another chip, an option, or a recommended set."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mqavr.chips import CHIPS
from mqavr.errors import InputError
from mqavr.schemes.check_key import USER_BITS, require_user_bits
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
    ways = [*_other_options(plan, shortfall)]
    if chips := _chips_where(plan, lambda other: not shortfall(other)):
        ways.append(f"--chip {chips}")
    ways.append("--target host")
    if sets := _recommended(plan, shortfall)[:_MOST_SETS_NAMED]:
        ways.append(f"on this chip {_either(sets)}")
    return f"{cause}; use {'; or '.join(ways)}"


def check_options(plan: "Plan") -> None:
    """Refuse an option that the set does not have."""
    options = plan.options
    if options.hardened and not plan.offers_hardened:
        raise InputError(
            f"{plan.name} has no hardened build on the {plan.chip.title}: that verifies twice, and "
            "so needs a public key in flash and a set that signs there; "
            + _instead(plan, lambda other: other.offers_hardened)
        )
    if options.compact and not plan.offers_compact:
        raise InputError(
            f"{plan.name} has no compact build on the {plan.chip.title}: that is for sets whose "
            "public key is dense and lies in flash; "
            + _instead(plan, lambda other: other.offers_compact)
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
            f"{plan.name} has no key cache on the {plan.chip.title}: that is for sets that expand "
            "their keys and leave flash to spare; "
            + _instead(plan, lambda other: other.offers_cache)
        )


def _instead(plan: "Plan", offers: Callable[["Plan"], bool]) -> str:
    chips = _chips_where(plan, lambda other: offers(other) and not other.verify_shortfall())
    return f"use --chip {chips}" if chips else "leave the option out, or use uov-ip"


def _chips_where(plan: "Plan", works: Callable[["Plan"], bool]) -> str:
    return _either([name for name, chip in CHIPS.items() if works(plan.but(chip, layout_of=None))])


def _other_options(plan: "Plan", shortfall: Shortfall) -> Iterator[str]:
    if plan.offers_compact and not shortfall(plan.but(compact=True)):
        yield "--compact"
    if plan.offers_check_key:
        fitting = [bits for bits in USER_BITS if not shortfall(plan.but(check_bits=bits))]
        if fitting:
            yield f"--check-bits {fitting[-1]}"
    for option, off in (("check_bits", 0), ("hardened", False), ("cache", 0)):
        if getattr(plan.options, option) and not shortfall(plan.but(None, **{option: off})):
            yield f"no --{option.replace('_', '-')}"


def _recommended(plan: "Plan", shortfall: Shortfall) -> list[str]:
    """Advice never points to a research set. Sets whose key stays on the chip come first."""
    from mqavr.plans import plan_for  # the plans' table needs this module first

    found = []
    for row in SETS.values():
        if row.status != "recommended" or row.name == plan.name:
            continue
        other, name = plan_for(row.scheme, plan.chip), row.name
        if plan.options.check_bits and not other.offers_check_key:
            name += " without --check-bits"
        elif plan.options.check_bits:
            other = other.but(check_bits=plan.options.check_bits)
        if plan.options.hardened:
            other = other.but(hardened=True)
            if not other.offers_hardened:
                continue
        if shortfall(other) and other.offers_compact:
            other, name = other.but(compact=True), f"{name} --compact"
        if not shortfall(other):
            found.append((other.public_streamed, name))
    return [name for _, name in sorted(found, key=lambda each: each[0])]


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
