"""`make faults`: the fault campaigns, their results in docs/faults.json, and the table of those.

A campaign is run only if its image, its effort or the campaign's code has changed."""

import argparse
import functools
import hashlib
import json
import sys
from typing import Any, TypedDict

from mqavr.audit.faults import (
    Campaign,
    Depth,
    Effort,
    JobCampaign,
    LibraryCampaign,
    PinCampaign,
    Tally,
    image_digest,
)
from mqavr.audit.harm import HARMLESS, Outcome
from mqavr.audit.injector import Kind
from mqavr.chips import DEFAULT_CHIP, find_chip
from mqavr.parallel import for_each_set
from mqavr.plans import Plan, plan_for
from tools.markdown import ROOT, table, with_block

_EVERY_INSTRUCTION = Effort(Depth.EVERY_WAY, random_flips=300)
_LIBRARY = Effort(Depth.EVERY_WAY, most_in_function=100)
_TOKEN = Effort(Depth.ONCE, most_in_function=30)
_SAMPLE = Effort(Depth.ONCE, most_skips=500, most_in_function=10)

EFFORTS = {
    "uov-ip library": _EVERY_INSTRUCTION,
    "mayo-2 library": _EVERY_INSTRUCTION,
    "snova-i-s library atxmega256a3u": _EVERY_INSTRUCTION,
    "snova-i-s library": _LIBRARY,
    "uov-ip library --compact": _LIBRARY,
    "mayo-2 library --compact": _LIBRARY,
    "uov-ip library atmega2560": _LIBRARY,
    "uov-ip job": _LIBRARY,
    "uov-ip token": _TOKEN,
    "uov-ip pin": Effort(Depth.ONCE),
    "mayo-2 token": _TOKEN,
    "snova-i-s token": _TOKEN,
    "uov-ip token --compact": _SAMPLE,
    "mayo-2 token --compact": _SAMPLE,
    "uov-21-28-seed token --hardened": Effort(Depth.ONCE, None, 300, every_flip_in_reply=True),
    "uov-ip library --unchecked": Effort(Depth.ONCE, most_skips=500, random_flips=100),
    "uov-ip token --unchecked": Effort(Depth.ONCE, most_skips=100),
}
"""A label names a set, a program, and perhaps a chip and options. The efforts add up to about
half an hour of CPU time. Most of that goes into the unrolled kernels, which the other images
of a set largely share with its first. The unchecked images show that the judge finds harm."""

DEEP = Effort(Depth.EVERY_WAY, random_flips=1000, every_flip_in_reply=True, every_moment=True)
PROGRAMS = {"token": Campaign, "library": LibraryCampaign, "job": JobCampaign, "pin": PinCampaign}

RESULTS, PAGE = ROOT / "docs" / "faults.json", ROOT / "docs" / "security.md"
CAMPAIGN_CODE = (
    *(f"host/audit/{name}.py" for name in ("exchanges", "faults", "harm", "injector", "judge")),
    "host/audit/counter_ring.py",
    "host/audit/intruders.py",
    "host/audit/three_calls.py",
    "sim/analysis/fault*.[ch]",
)
FAULTS = {"skip": [Kind.SKIP], "flip": [Kind.REGISTER_BIT, Kind.SRAM_BIT]}


class Result(TypedDict):
    image: str
    """The digest of the flash bytes."""
    campaign: str
    """The digest of the campaign's code and effort."""
    executed: int
    """The instructions that run in its exchanges."""
    skipped: int
    """Those of them that were skipped at least once."""
    runs: dict[str, dict[str, int]]
    """By fault and outcome."""
    failures: list[str]
    """The faults that broke a promise, and where each struck."""


def image_of(label: str) -> tuple[type[Campaign], Plan]:
    name, program, *words = label.split()
    chips = [find_chip(word) for word in words if not word.startswith("--")]
    options: dict[str, Any] = {word[2:]: True for word in words if word.startswith("--")}
    return PROGRAMS[program], plan_for(name).but(*chips or [DEFAULT_CHIP], **options)


def digests(label: str) -> tuple[str, str]:
    """Of the image and of its campaign, as they are now."""
    code = hashlib.sha256(repr(EFFORTS[label]).encode())
    for pattern in CAMPAIGN_CODE:
        for path in sorted(ROOT.glob(pattern)):
            code.update(path.read_text("utf-8").encode())
    program, plan = image_of(label)
    return image_digest(program.image_of(plan)), code.hexdigest()[:16]


def is_current(label: str, result: Result | None) -> bool:
    return result is not None and (result["image"], result["campaign"]) == digests(label)


def campaign(label: str, effort: Effort | None = None) -> tuple[str, Result]:
    (program, plan), (image, code) = image_of(label), digests(label)
    total, failures = Tally(), []
    for exchange, tally in program(plan).run(effort or EFFORTS[label]):
        print(f"{label}, {exchange}: {tally.outcomes.total():,} runs", flush=True)
        for kind, outcome, place in tally.escapes:
            if is_failure(plan, kind, outcome):
                failures.append(f"{exchange}: {kind.name} in {place}: {outcome.value}")
                print(f"    {failures[-1]}", flush=True)
        total.add(tally)
    if not plan.checked and not any(kind == Kind.SKIP for kind, _, _ in total.escapes):
        failures.append("no skip harmed this unchecked build, so the judge may be blind")
    counts = {
        fault: {each.value: sum(total.outcomes[k, each] for k in kinds) for each in Outcome}
        for fault, kinds in FAULTS.items()
    }
    return label, Result(
        image=image,
        campaign=code,
        executed=len(total.executed),
        skipped=len(total.instructions),
        runs={fault: {k: n for k, n in runs.items() if n} for fault, runs in counts.items()},
        failures=failures,
    )


def is_failure(plan: Plan, kind: Kind, outcome: Outcome) -> bool:
    """Whether a harmful outcome breaks a promise of docs/security.md."""
    return outcome == Outcome.OVERREAD or (plan.checked and kind == Kind.SKIP)


def tables(results: dict[str, Result]) -> str:
    def harmful(runs: dict[str, int]) -> str:
        count = sum(n for outcome, n in runs.items() if Outcome(outcome) not in HARMLESS)
        return f"{count:,}/{sum(runs.values()):,}" if runs else ""

    rows = [
        [
            f"`{label}`",
            f"{each['skipped']:,}/{each['executed']:,}",
            *map(harmful, each["runs"].values()),
        ]
        for label, each in results.items()
    ]
    heads = ["Image", "Instructions skipped", "Harmful skips", "Harmful flips"]
    return table(heads, rows, range(1, len(heads)))


def load() -> dict[str, Result]:
    results: dict[str, Result] = json.loads(RESULTS.read_text("utf-8"))
    return results


def save(results: dict[str, Result]) -> None:
    results = {label: results[label] for label in EFFORTS if label in results}
    RESULTS.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
    PAGE.write_text(with_block(PAGE.read_text("utf-8"), "faults", tables(results)), "utf-8")


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help='such as "uov-ip token"; other rows stay')
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--again", action="store_true", help="run even what has not changed")
    mode.add_argument("--check", action="store_true", help="run nothing; fail if a row is outdated")
    mode.add_argument("--deep", action="store_true", help="take hours, and record nothing")
    args = parser.parse_args(arguments)
    labels = args.only or list(EFFORTS)
    if unknown := set(labels) - set(EFFORTS):
        parser.error(f"there is no campaign {unknown.pop()!r}; choose from {list(EFFORTS)}")
    if args.deep:
        return report(dict(for_each_set(functools.partial(campaign, effort=DEEP), labels)))
    due = [label for label in labels if args.again or not is_current(label, load().get(label))]
    for label in labels:
        print(f"{label}: {'to be run' if label in due else 'unchanged'}", flush=True)
    if not args.check:
        for label, result in for_each_set(campaign, due):
            save(load() | {label: result})  # at once, so that an interruption loses little
    status = report({label: result for label, result in load().items() if label in labels})
    return status or int(args.check and bool(due))


def report(results: dict[str, Result]) -> int:
    failures = [
        f"{label}, {each}" for label, result in results.items() for each in result["failures"]
    ]
    for failure in failures:
        print(f"FAILED: {failure}", file=sys.stderr)
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
