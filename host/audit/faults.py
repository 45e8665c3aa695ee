"""The fault campaign: one fault in each run of an exchange, and what the device then sends."""

import hashlib
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from mqavr.audit.counter_ring import FIRST_COUNTER, counter_values, set_counter
from mqavr.audit.exchanges import Exchange, exchanges, steps_of
from mqavr.audit.harm import HARMLESS, Outcome
from mqavr.audit.injector import Ending, Fault, Injector, Kind, Site
from mqavr.audit.intruders import IntruderBench, intrusions
from mqavr.audit.judge import Judge, play
from mqavr.audit.source_lines import describe
from mqavr.audit.three_calls import ThreeCalls, build_signer
from mqavr.device import build_firmware
from mqavr.device.images import code_of
from mqavr.plans import Plan
from mqavr.simulator import Simulator
from mqavr.simulator.symbols import DATA_SPACE, Symbol

_COMPUTATIONS = ("mqavr_scheme_", "mqavr_message_", "mqavr_seed_matches_data")
"""How the names begin of the routines whose results are computed twice, or checked."""
_SENDING_BUFFERS = ("reply", "queue", "inbox")
_SCALAR_BYTES = 4
_BITS_READ = 24
"""The most that one instruction reads: a register and a pointer."""


class Depth(Enum):
    """How often an instruction outside the computations is skipped in one exchange."""

    ONCE = "once"
    EVERY_WAY = "every way"
    """For each request and each chain of calls, the first time, the last, and two between."""


@dataclass(frozen=True)
class Effort:
    """The runs for each exchange."""

    depth: Depth = Depth.EVERY_WAY
    most_skips: int | None = None
    """A random sample of so many."""
    random_flips: int = 0
    every_flip_in_reply: bool = False
    """Flip each bit that an instruction reads while a reply leaves, once in the campaign."""
    only_in: tuple[str, ...] = ()
    """Strike only in these functions."""
    most_in_function: int | None = None
    """In each computation, skip only a random sample of so many instructions of one function.
    That thins out the unrolled kernels, and leaves the code that joins them whole."""
    every_moment: bool = False
    """Skip each of those the first time, the last and two between, and not just at one of these."""


@dataclass
class Tally:
    instructions: set[int] = field(default_factory=set)
    """The addresses of those that were skipped."""
    executed: set[int] = field(default_factory=set)
    """And of all that could have been."""
    outcomes: Counter[tuple[Kind, Outcome]] = field(default_factory=Counter)
    escapes: list[tuple[Kind, Outcome, str]] = field(default_factory=list)
    """The faults with a harmful outcome, and where each struck."""

    def add(self, other: "Tally") -> None:
        self.instructions |= other.instructions
        self.executed |= other.executed
        self.outcomes += other.outcomes
        self.escapes += other.escapes


def image_digest(elf: Path) -> str:
    """The start of the SHA-256 of the image's runs of flash bytes, in order."""
    code = b"".join(data for _, data in sorted(code_of(elf).items()))
    return hashlib.sha256(code).hexdigest()[:16]


class Campaign:
    """Attacks one image. `patch` changes each new chip first, for a test of the campaign itself."""

    def __init__(self, plan: Plan, patch: Callable[[Simulator], None] | None = None) -> None:
        self.plan, self._patch = plan, patch
        self.elf = self.image_of(plan)
        self._dice = random.Random(plan.name)
        self._skipped_in_computations = defaultdict[tuple[int, str], set[int]](set)
        self._flipped_in_reply: set[int] = set()
        with self.elf.open("rb") as file:
            table = ELFFile(file).get_section_by_name(".symtab")
            assert isinstance(table, SymbolTableSection)
            symbols = [
                Symbol(s.name, s["st_value"], s["st_size"], "") for s in table.iter_symbols()
            ]
        self.regions = sorted(
            {
                each.address
                for each in symbols
                if each.name.startswith(_COMPUTATIONS) and each.size and each.address < DATA_SPACE
            }
        )
        self._foreign_memory = [
            range(each.address - DATA_SPACE, each.address - DATA_SPACE + each.size)
            for each in symbols
            if each.address >> 16 == DATA_SPACE >> 16
            and each.size > _SCALAR_BYTES
            and each.source_name not in _SENDING_BUFFERS
        ]

    @staticmethod
    def image_of(plan: Plan) -> Path:
        return build_firmware(plan)

    def run(self, effort: Effort, only: Sequence[str] = ()) -> Iterator[tuple[str, Tally]]:
        """Attack every exchange, or those that are named."""
        for exchange in exchanges(self.plan):
            if not only or exchange.name in only:
                with self._new_chip() as victim, self._new_chip() as honest:
                    bench = _Bench(
                        self.plan, exchange, victim, honest, self.regions, self._foreign_memory
                    )
                    tally = self._attack(bench, effort)
                yield exchange.name, tally

    def _new_chip(self) -> Simulator:
        simulator = Simulator(self.elf, chip=self.plan.chip)
        if self._patch:
            self._patch(simulator)
        simulator.run_until_idle()
        return simulator

    def _attack(self, bench: "_AnyBench", effort: Effort) -> Tally:
        sites = self._dice.sample(bench.sites, len(bench.sites))
        if effort.only_in:
            sites = [site for site in sites if bench.function_of(site) in effort.only_in]
        faults = list(itertools.islice(self._skips(bench, sites, effort), effort.most_skips))
        tally = Tally({fault.site.address for fault in faults}, {site.address for site in sites})
        faults += self._random_flips(sites, effort.random_flips)
        if effort.every_flip_in_reply:
            faults += self._every_flip([s for s in sites if bench.is_sending(s, s.moments[0])])

        escapes = []
        for fault in faults:
            outcome = bench.outcome(fault)
            tally.outcomes[fault.kind, outcome] += 1
            if outcome not in HARMLESS:
                escapes.append((fault, outcome))
        places = describe(self.elf, bench.symbols, (fault.site.address for fault, _ in escapes))
        for (site, _, kind, _), outcome in escapes:
            place = f"{places[site.address]} at {site.address:#x}, in request {site.step}"
            tally.escapes.append((kind, outcome, place))
        return tally

    def _skips(self, bench: "_AnyBench", sites: Sequence[Site], effort: Effort) -> Iterator[Fault]:
        """A fault in a computation spoils one of two results, whichever way it was reached. So
        an instruction is skipped once in the campaign for each computation that runs it."""
        skipped_outside: set[int] = set()
        for site in sites:
            if site.region:
                skipped = self._skipped_in_computations[site.region, bench.function_of(site)]
                if site.address in skipped or len(skipped) == effort.most_in_function:
                    continue
                every_moment = effort.every_moment
            else:
                skipped, every_moment = skipped_outside, effort.depth == Depth.EVERY_WAY
                if site.address in skipped and not every_moment:
                    continue
            skipped.add(site.address)
            cycles = site.moments if every_moment else [self._dice.choice(site.moments)]
            yield from (Fault(site, cycle) for cycle in cycles)

    def _random_flips(self, sites: Sequence[Site], count: int) -> Iterator[Fault]:
        targets = [(site, kind) for site in sites for kind in site.flips]
        for site, kind in self._dice.choices(targets, k=count) if targets else ():
            yield Fault(site, self._dice.choice(site.moments), kind, self._dice.getrandbits(16))

    def _every_flip(self, sites: Sequence[Site]) -> Iterator[Fault]:
        for site in sites:
            if site.address not in self._flipped_in_reply:
                self._flipped_in_reply.add(site.address)
                for kind in site.flips:
                    for bit in range(_BITS_READ):
                        yield Fault(site, self._dice.choice(site.moments), kind, bit)


class LibraryCampaign(Campaign):
    """Attacks the library by itself, in the least program that signs."""

    @staticmethod
    def image_of(plan: Plan) -> Path:
        return build_signer(plan)

    def run(self, effort: Effort, only: Sequence[str] = ()) -> Iterator[tuple[str, Tally]]:
        with self._new_chip() as victim:
            tally = self._attack(ThreeCalls(self.plan, victim, self.regions), effort)
        yield "three calls", tally


class JobCampaign(LibraryCampaign):
    """The same program signs in steps."""

    @staticmethod
    def image_of(plan: Plan) -> Path:
        return build_signer(plan, in_steps=True)


class PinCampaign(Campaign):
    """Attacks a token's PIN."""

    def run(self, effort: Effort, only: Sequence[str] = ()) -> Iterator[tuple[str, Tally]]:
        for intrusion in intrusions(self.plan):
            if not only or intrusion.name in only:
                with self._new_chip() as victim:
                    bench = IntruderBench(self.plan, intrusion, victim, self.regions)
                    tally = self._attack(bench, effort)
                yield intrusion.name, tally


class _Bench:
    """One exchange, rehearsed on the victim."""

    def __init__(
        self,
        plan: Plan,
        exchange: Exchange,
        victim: Simulator,
        honest: Simulator,
        regions: Sequence[int],
        foreign_memory: Sequence[range],
    ) -> None:
        self._foreign_memory = foreign_memory
        steps = steps_of([*exchange.prelude, *exchange.requests])
        last_reply = play(victim, steps[: len(exchange.prelude)])
        set_counter(victim, FIRST_COUNTER)
        self._victim, self.symbols = victim, victim.symbols
        self._injector = Injector(victim, steps[len(exchange.prelude) :], regions)
        self._judge = Judge(plan, exchange, honest, self._injector.rehearsed, last_reply)
        self.sites = self._injector.sites()
        self._sending: dict[int, tuple[int, int]] = {}
        """For each step, the first and the last cycle in `send`."""
        for site in self.sites:
            if self.function_of(site) == "send":
                moments = (*site.moments, *self._sending.get(site.step, ()))
                self._sending[site.step] = min(moments), max(moments)
        assert self._sending, "the firmware's `send` has been renamed or inlined"

    def function_of(self, site: Site) -> str:
        return self.symbols.function_at(site.address).source_name

    def is_sending(self, site: Site, cycle: int) -> bool:
        started = site.step in self._sending and cycle >= self._sending[site.step][0]
        return started and not site.region

    def _is_sender(self, fault: Fault) -> bool:
        """After `send`, an interrupt drains the queue, and the rest waits for the next request."""
        in_send = fault.cycle <= self._sending[fault.site.step][1]
        return in_send or self.function_of(fault.site).startswith("__vector")

    def outcome(self, fault: Fault) -> Outcome:
        run, step = self._injector.run(fault), fault.site.step
        counters = None if run.ending == Ending.REJOINED else counter_values(self._victim)
        sending = self.is_sending(fault.site, fault.cycle)
        outcome = self._judge.outcome(run, counters, step if sending else None)
        if outcome in HARMLESS and sending and step in run.changed and self._is_sender(fault):
            # What was sent must not depend on other memory; where a crash cuts it off may.
            painted = self._injector.run(fault, self._foreign_memory).changed
            line = painted.get(step, self._injector.rehearsed[step])
            if any(one != other for one, other in zip(line, run.changed[step], strict=False)):
                return Outcome.OVERREAD
        return outcome


_AnyBench = _Bench | ThreeCalls | IntruderBench
