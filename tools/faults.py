"""`make faults`: the fault campaigns, and their table in docs/security.md."""

import argparse
import sys
from typing import NamedTuple

from mqavr.audit.faults import Campaign, Depth, Effort, Tally, image_digest
from mqavr.audit.injector import Kind
from mqavr.audit.judge import Outcome
from mqavr.build import BuildOptions
from mqavr.parallel import for_each_set
from mqavr.plans import plan_for
from tools.markdown import ROOT, table, with_block

EFFORTS = {
    "uov-ip hardened": Effort(Depth.ONCE, random_flips=150),
    "mayo-2 hardened": Effort(Depth.ONCE, most_skips=4000, random_flips=150),
    "uov-21-28-seed hardened": Effort(Depth.EVERY_WAY, None, 1000, every_flip_in_reply=True),
    "uov-21-28-seed plain": Effort(Depth.ONCE, 1500, 1000, every_flip_in_reply=True),
    "uov-ip plain": Effort(Depth.ONCE, most_skips=150, random_flips=50),
}
"""The small set runs the same application as the large ones, ten times as fast. Of the hardened
images, uov-ip has a check key, and the others sign twice."""


class Result(NamedTuple):
    label: str
    digest: str
    tally: Tally


def campaign(label: str) -> Result:
    name, build = label.split()
    attack = Campaign(plan_for(name, options=BuildOptions(hardened=build == "hardened")))
    total = Tally()
    for exchange, tally in attack.run(EFFORTS[label]):
        print(f"{label}, {exchange}: {tally.outcomes.total():,} runs", flush=True)
        for kind, outcome, place in tally.escapes:
            if is_failure(label, kind, outcome):
                print(f"    {kind.name} in {place}: {outcome.value}", flush=True)
        total.add(tally)
    return Result(label, image_digest(attack.elf), total)


def is_failure(label: str, kind: Kind, outcome: Outcome) -> bool:
    """Whether a harmful outcome breaks a promise of docs/security.md."""
    return outcome == Outcome.OVERREAD or ("hardened" in label and kind == Kind.SKIP)


def tables(results: list[Result]) -> str:
    images, rows = [], []
    for label, digest, tally in results:
        effort = EFFORTS[label]
        depth = "a sample" if effort.most_skips else effort.depth.value
        images.append([label, f"`{digest}`", depth, f"{len(tally.instructions):,}"])
        for fault, kinds in ("skip", [Kind.SKIP]), ("flip", [Kind.REGISTER_BIT, Kind.SRAM_BIT]):
            counts = [sum(tally.outcomes[kind, outcome] for kind in kinds) for outcome in Outcome]
            rows.append([label, fault, *(f"{number:,}" for number in (sum(counts), *counts))])
    outcomes = [outcome.value.capitalize() for outcome in Outcome]
    return "\n\n".join(
        [
            table(["Image", "Digest", "Skipped", "Instructions"], images, range(3, 4)),
            table(["Image", "Fault", "Runs", *outcomes], rows, range(2, 3 + len(outcomes))),
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help='such as "uov-ip hardened"; writes no table')
    args = parser.parse_args()
    labels = args.only or list(EFFORTS)
    if unknown := set(labels) - set(EFFORTS):
        parser.error(f"there is no campaign {unknown.pop()!r}; choose from {list(EFFORTS)}")
    results = sorted(for_each_set(campaign, labels), key=lambda each: labels.index(each.label))
    text = tables(results)
    print(text)
    if not args.only:
        page = ROOT / "docs" / "security.md"
        page.write_text(with_block(page.read_text(encoding="utf-8"), "faults", text), "utf-8")
    failures = sum(
        is_failure(label, kind, outcome)
        for label, _, tally in results
        for kind, outcome, _ in tally.escapes
    )
    if failures:
        print(f"FAILED: {failures} faults did harm that is promised against", file=sys.stderr)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
