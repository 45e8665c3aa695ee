"""Pin the reference's answers for the named sets, or for all but the slow ones."""

import json
import sys

from mqavr import kat
from mqavr.parallel import for_each_set
from mqavr.sets import SETS, find_set


def digests_of(name: str) -> tuple[str, list[str]]:
    return name, [answer.digest for answer in kat.known_answers(name)]


def main(names: list[str]) -> int:
    """A pin that exists is never replaced."""
    names = [find_set(name).name for name in names] or [n for n in SETS if not SETS[n].slow]
    pinned, changed = kat.pinned_digests(), False
    for name, digests in for_each_set(digests_of, names):
        if name not in pinned:
            print(f"{name}: new")
        elif pinned[name] != digests:
            print(f"{name}: CHANGED, so keys or signatures of earlier releases may no longer work")
            changed = True
        pinned.setdefault(name, digests)
    lines = (f"  {json.dumps(name)}: {json.dumps(pinned[name])}" for name in SETS if name in pinned)
    kat.DIGESTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return int(changed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
