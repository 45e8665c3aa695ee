"""Where the cycles went: each function under the chain of calls that led to it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

Chain = tuple[str, ...]


@dataclass
class CallTree:
    name: str
    own: int = 0
    """The cycles of the function's own instructions."""
    inclusive: int = 0
    """Those, and the cycles of all that it called."""
    calls: list["CallTree"] = field(default_factory=list)

    def settle(self) -> None:
        """Sum the cycles up, put the most costly calls first, and drop those that cost nothing."""
        for call in self.calls:
            call.settle()
        self.calls = sorted((c for c in self.calls if c.inclusive), key=lambda c: -c.inclusive)
        self.inclusive = self.own + sum(call.inclusive for call in self.calls)

    def walk(self, callers: Chain = ()) -> Iterator[tuple[Chain, "CallTree"]]:
        """Each node below this one, after its caller, with the names that lead to it."""
        for call in self.calls:
            chain = (*callers, call.name)
            yield chain, call
            yield from call.walk(chain)

    def own_cycles(self) -> dict[str, int]:
        """What each function spent itself, whoever called it, most first."""
        cycles: Counter[str] = Counter()
        for _, node in self.walk():
            cycles[node.name] += node.own
        return dict((+cycles).most_common())

    def folded(self) -> str:
        """Lines of `caller;callee cycles`, which flamegraph.pl, inferno and speedscope read."""
        return "".join(f"{';'.join(chain)} {node.own}\n" for chain, node in self.walk() if node.own)
