"""Refusals that say what would work: another chip, an option, or a recommended set."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mqavr.chips import CHIPS
from mqavr.errors import HOST_ADVICE, InputError
from mqavr.schemes.check_key import USER_BITS, require_user_bits
from mqavr.sets import SETS

if TYPE_CHECKING:
    from mqavr.plans.base import Plan

Shortfall = Callable[["Plan"], str | None]
Test = Callable[["Plan"], bool]
_MOST_SETS_NAMED = 3


def explain(plan: "Plan", shortfall: Shortfall) -> str | None:
    """The shortfall of a plan with the ways around it, or None if it has none."""
    cause = shortfall(plan)
    if cause is None:
        return None

    def works(other: "Plan") -> bool:
        return _builds(other) and not shortfall(other)

    ways = [*_other_options(plan, works)]
    if chips := _chips_where(plan, works):
        ways.append(f"--chip {chips}")
    ways.append(HOST_ADVICE)
    if sets := _recommended(plan, works)[:_MOST_SETS_NAMED]:
        ways.append(f"on this chip {_either(sets)}")
    return f"{cause}; use {'; or '.join(ways)}"


def check_options(plan: "Plan") -> None:
    """Refuse an option that the set does not have."""
    options = plan.options
    if options.hardened and not plan.offers_hardened:
        raise InputError(
            f"{plan.name} has no hardened build on the {plan.chip.title}: that is for UOV, its "
            f"relatives and MAYO, with the public key in flash{_sizes_if_streamed(plan)}; "
            + _instead(plan)
        )
    if options.compact and not plan.offers_compact:
        raise InputError(
            f"{plan.name} has no compact build on the {plan.chip.title}: that is for sets whose "
            "public key is dense and lies in flash; " + _instead(plan)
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
            "their keys and leave flash to spare; " + _instead(plan)
        )


def _builds(plan: "Plan") -> bool:
    """Whether the plan has the options that it is asked for. Every build also has to verify."""
    options = plan.options
    wanted_and_offered = (
        (options.hardened, plan.offers_hardened),
        (options.compact, plan.offers_compact),
        (options.check_bits, plan.offers_check_key),
        (options.cache, plan.offers_cache),
    )
    offered = all(offered for wanted, offered in wanted_and_offered if wanted)
    return offered and not plan.verify_shortfall()


def _sizes_if_streamed(plan: "Plan") -> str:
    """Only where a larger chip would help."""
    if not (plan.public_streamed and _chips_where(plan, _builds)):
        return ""
    key, room = plan.scheme.public_bytes, plan.room.key_flash
    return f", but this key of {key:,} bytes does not fit the {room:,} for keys"


def _instead(plan: "Plan") -> str:
    ways = []
    if chips := _chips_where(plan, lambda other: _builds(other) and not other.sign_shortfall()):
        ways.append(f"--chip {chips}")
    if chips := _chips_where(plan, lambda other: _builds(other) and bool(other.sign_shortfall())):
        ways.append(f"only to verify --chip {chips}")
    return f"use {'; or '.join(ways)}" if ways else "leave the option out, or use uov-ip"


def _chips_where(plan: "Plan", works: Test) -> str:
    return _either([name for name, chip in CHIPS.items() if works(plan.but(chip, layout_of=None))])


def _other_options(plan: "Plan", works: Test) -> Iterator[str]:
    if plan.offers_compact and works(plan.but(compact=True)):
        yield "--compact"
    if plan.offers_check_key:
        fitting = [bits for bits in USER_BITS if works(plan.but(check_bits=bits))]
        if fitting:
            yield f"--check-bits {fitting[-1]}"
    for option, off in (("check_bits", 0), ("hardened", False), ("cache", 0)):
        if getattr(plan.options, option) and works(plan.but(None, **{option: off})):
            yield f"no --{option.replace('_', '-')}"


def _recommended(plan: "Plan", works: Test) -> list[str]:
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
        other = other.but(
            hardened=plan.options.hardened, compact=plan.options.compact, cache=plan.options.cache
        )
        if not works(other) and other.offers_compact:
            other, name = other.but(compact=True), f"{name} --compact"
        if works(other):
            found.append((other.public_streamed, name))
    return [name for _, name in sorted(found, key=lambda each: each[0])]


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
