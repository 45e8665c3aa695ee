"""Measuring one set on a device."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from statistics import fmean

from mqavr.bench.figures import Figures
from mqavr.build import code_sizes
from mqavr.chips import DEFAULT_CHIP
from mqavr.device.library import LibraryChip
from mqavr.errors import DeviceError, InputError
from mqavr.kat import accept_readable_chip
from mqavr.keys import PublicKey, SecretKey
from mqavr.plans import DEFAULT_OPTIONS, Plan
from mqavr.samples import Sample, sample, sample_keys
from mqavr.schemes.base import Progress, no_progress
from mqavr.targets import (
    SIMULATOR,
    ChipTarget,
    Cost,
    DeviceTarget,
    HostTarget,
    connect,
    refuse_on_device,
)

KEYS = 2
MESSAGES_PER_KEY = 8
CHECK_WIDTHS = (64, 112)

_MORE_BUILDS = {
    "uov-ip": ("hardened",),
    "mayo-2": ("hardened", "compact"),
    "uov-21-28": ("compact",),
    "uov-21-28-seed": ("hardened", "compact"),
}
_RETRY_MARGIN = 1.02
"""An attempt takes constant time, so a signature this much above the fastest needed another."""


@dataclass
class Case:
    """One message under one key. Signing fills in the signature, which verification then uses."""

    secret: SecretKey
    public: PublicKey
    sample: Sample
    signature: bytes = b""
    retried: bool = False


def other_builds(plan: Plan, only: Container[str] | None = None) -> dict[str, Plan]:
    """What the benchmark measures beside a set's default build, or those of them named."""
    variants = {}
    if plan.chip == DEFAULT_CHIP:
        labels = ("portable", *_MORE_BUILDS.get(plan.name, ()))
        labels = tuple(x for x in labels if not (x == "hardened" and plan.options.unchecked))
        variants = {label: plan.but(None, **{label: True}) for label in labels}
    if plan.layout.takes_cache:
        # Without the self-check key, which a full cache pushes out.
        variants["cached"] = plan.but(cache=plan.but(unchecked=True).layout.key_flash)
    if plan.layout.takes_check_key:
        variants |= {f"check_{bits}": plan.but(check_bits=bits) for bits in CHECK_WIDTHS}
    wanted = {label: each for label, each in variants.items() if only is None or label in only}
    return {label: each for label, each in wanted.items() if each.can_verify}


def measure_set(
    plan: Plan,
    target: str = SIMULATOR,
    *,
    baud: int | None = None,
    trace: Callable[[str], None] | None = None,
    progress: Progress = no_progress,
    only: Container[str] | None = None,
    pin: Callable[[int], str | None] | None = None,
    ask_for_button: Callable[[str], None] | None = None,
) -> tuple[Figures, Plan]:
    """One set's figures, and the build that ran: a board has its own.

    Only the simulator adds RAM, code and the other builds. `only` names the ones that are wanted
    of those, and of "code", "online" and "seed_only"."""
    refuse_on_device(plan, target)

    @contextmanager
    def opened(variant: Plan) -> Iterator[ChipTarget]:
        with connect(
            variant, target, baud=baud, trace=trace, pin=pin, ask_for_button=ask_for_button
        ) as device:
            assert isinstance(device, ChipTarget)
            accept_readable_chip(device)
            yield device

    with opened(plan) as device:
        benchmark = _Benchmark(device.plan, progress)
        benchmark.measure(device, only)
    if target != SIMULATOR:
        return benchmark.figures, benchmark.plan
    if only is None or "code" in only:
        benchmark.measure_flash()
    if replace(plan.options, unchecked=False) != DEFAULT_OPTIONS:
        return benchmark.figures, benchmark.plan

    variants = other_builds(plan, only)
    for label, variant in variants.items():
        # Only the linker can tell that a build and its keys together exceed the flash.
        with suppress(InputError), opened(variant) as device:
            benchmark.measure_variant(device, label)
    if "compact" in variants:
        benchmark.measure_compact_footprint()
    return benchmark.figures, benchmark.plan


class _Benchmark:
    """Collects the figures of one set, from the main build and then from the others."""

    def __init__(self, plan: Plan, progress: Progress = no_progress) -> None:
        self.plan = plan
        self.scheme = scheme = plan.scheme
        self._progress = progress
        self._cases = [
            Case(*sample_keys(scheme.name, index // MESSAGES_PER_KEY), sample(scheme, index))
            for index in range(KEYS * MESSAGES_PER_KEY)
        ]
        sizes = (scheme.secret_bytes, scheme.public_bytes, scheme.signature_bytes)
        self.figures = Figures(
            scheme.name, *sizes, len(self._cases), plan.chip.name, plan.options.unchecked
        )

    def measure(self, target: ChipTarget, only: Container[str] | None) -> None:
        """Time everything that the device can do with this set."""
        if isinstance(target, DeviceTarget):
            self.figures.baud = target.device.info().baud
        wanted = ("online", "seed_only") if only is None else only
        if not self.plan.can_sign:
            self._sign_on_host()
        else:
            self._sign(target)
            if self.plan.layout.drawn_key_bytes and not self.plan.layout.secret_flash_bytes:
                self._rate_the_stream(target)
            if "online" in wanted and self.plan.can_prepare and isinstance(target, DeviceTarget):
                self._sign_online(target)
            if (
                "seed_only" in wanted
                and self.plan.layout.secret_flash_optional
                and self.plan.layout.secret_flash_bytes
            ):
                self._sign_from_seed(target)
        if self.plan.can_verify:
            self._verify(target)

    def measure_variant(self, target: ChipTarget, label: str) -> None:
        """Time another build. Signing takes constant time, so one message of each key will do."""
        plan = target.plan
        if plan.can_sign and self.figures.sign_core and not plan.options.check_bits:
            self._record("sign", label, *self._time(target, self._one_case_per_key(), signs=True))
        # The C twins take minutes for a streamed key, which no table shows.
        few = plan.options.portable and (
            plan.layout.public_streamed or plan.layout.signature_streamed
        )
        cases = self._cases[:1] if few else self._cases
        self._record("verify", label, *self._time(target, cases, signs=False))

    def _time(self, target: ChipTarget, cases: list[Case], signs: bool) -> tuple[int, int | None]:
        """The mean of the core cycles, and the most RAM."""
        ram, costs = _RamGauge(target), []
        for case in self._each(cases):
            target.load(case.secret if signs else case.public)
            with ram.watching():
                costs.append((_sign_again if signs else _verify)(target, case))
        return _mean(cost.cycles_core for cost in costs), ram.peak

    def _record(self, operation: str, label: str, cycles: int, ram: int | None) -> None:
        setattr(self.figures, f"{operation}_core_{label}", cycles)
        if label != "portable":
            setattr(self.figures, f"{operation}_{label}_ram", ram)

    def measure_compact_footprint(self) -> None:
        """As the papers count: the library alone, linked for one operation."""
        figures, plan = self.figures, self.plan.but(compact=True)
        sizes = code_sizes(plan)
        figures.sign_compact_code_bytes, figures.verify_compact_code_bytes = (
            sizes.sign,
            sizes.verify,
        )
        with closing(LibraryChip(plan)) as chip:
            alone, cases = ChipTarget(chip), self._one_case_per_key()
            if plan.can_sign:
                figures.sign_compact_ram = self._time(alone, cases, signs=True)[1]
            figures.verify_compact_ram = self._time(alone, cases, signs=False)[1]

    def measure_flash(self) -> None:
        """Size the library, and the keys as the kernels lay them out."""
        figures, plan = self.figures, self.plan
        sizes = code_sizes(plan)
        figures.code_bytes = sizes.both
        if plan.can_sign:
            figures.sign_code_bytes, figures.sign_core_code_bytes = sizes.sign, sizes.sign_core
            figures.sign_key_flash_bytes = plan.layout.secret_flash_bytes
        if plan.can_verify:
            figures.verify_code_bytes = sizes.verify
            stored = 0 if plan.layout.public_streamed else plan.layout.public_bytes
            figures.verify_key_flash_bytes = stored

    def _sign_on_host(self) -> None:
        host = HostTarget(self.scheme)
        for case in self._each(self._cases):
            case.signature = host.sign(case.secret, case.sample.message, case.sample.salt)

    def _sign(self, target: ChipTarget) -> None:
        costs = []
        ram = _RamGauge(target)
        for case in self._each(self._cases):
            target.load(case.secret)
            with ram.watching():
                case.signature = target.sign(case.secret, case.sample.message, case.sample.salt)
            costs.append(_cost(target))
        cores = [cost.cycles_core for cost in costs]
        for case, core in zip(self._cases, cores, strict=True):
            case.retried = core > _RETRY_MARGIN * min(cores)

        figures = self.figures
        figures.sign_core = _mean(cores)
        figures.sign_total = _mean(cost.cycles_total for cost in costs)
        figures.sign_first_attempt = _mean(
            core for case, core in zip(self._cases, cores, strict=True) if not case.retried
        )
        figures.sign_expected = self.scheme.expected_cost(figures.sign_first_attempt)
        figures.sign_retried = sum(case.retried for case in self._cases)
        figures.sign_ram = ram.peak
        figures.pinned_sign = cores[0]

    def _rate_the_stream(self, target: ChipTarget) -> None:
        simulator = target.simulator
        if simulator:
            simulator.start_profile()
            cycles = _sign_again(target, self._one_case_per_key()[-1]).cycles_core
            profile = simulator.profile()
            cycles -= profile["mqavr_gf_lu_factor"] + profile["mqavr_gf_lu_solve"]
            self.figures.sign_per_streamed_byte = round(
                cycles / self.plan.layout.drawn_key_bytes, 1
            )

    def _sign_online(self, target: DeviceTarget) -> None:
        offline, costs = [], []
        ram = _RamGauge(target)
        host = HostTarget(self.scheme)
        for case in self._each(self._cases):
            target.load(case.secret)
            with ram.watching():
                offline.append(target.device.prepare())
                signature = target.sign(case.secret, case.sample.message, case.sample.salt)
            costs.append(_cost(target))
            if not host.verify(case.public, case.sample.message, signature):
                raise _wrong(target, "made an invalid online signature")
        self.figures.sign_offline = self.scheme.expected_cost(min(offline))
        self.figures.sign_online = _mean(cost.cycles_core for cost in costs)
        self.figures.sign_online_total = _mean(cost.cycles_total for cost in costs)
        self.figures.sign_online_ram = ram.peak

    def _sign_from_seed(self, target: ChipTarget) -> None:
        costs = []
        ram = _RamGauge(target)
        for case in self._each(self._one_case_per_key()):
            target.load(case.secret, seed_only=True)
            with ram.watching():
                costs.append(_sign_again(target, case))
        self.figures.sign_core_seed_only = _mean(cost.cycles_core for cost in costs)
        self.figures.sign_seed_only_ram = ram.peak

    def _verify(self, target: ChipTarget) -> None:
        costs = []
        ram = _RamGauge(target)
        for case in self._each(self._cases):
            target.load(case.public)
            with ram.watching():
                costs.append(_verify(target, case))
        figures = self.figures
        figures.verify_core = _mean(cost.cycles_core for cost in costs)
        figures.verify_total = _mean(cost.cycles_total for cost in costs)
        figures.verify_key_check = _mean(cost.cycles_key_check for cost in costs) or None
        figures.verify_wire_seconds = round(fmean(cost.wire_seconds for cost in costs), 3) or None
        figures.verify_ram = ram.peak
        figures.pinned_verify = costs[0].cycles_core

    def _one_case_per_key(self) -> list[Case]:
        direct = [case for case in reversed(self._cases) if not case.retried]
        return list({case.secret.key_id: case for case in direct}.values())

    def _each(self, cases: Sequence[Case]) -> Iterator[Case]:
        for done, case in enumerate(cases):
            self._progress(done, len(cases))
            yield case


class _RamGauge:
    """Static data plus the stack's peak. Only a simulator can tell."""

    def __init__(self, target: ChipTarget) -> None:
        self._target = target
        self.peak: int | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        simulator = self._target.simulator
        if simulator is None:
            yield
            return
        simulator.reset_stack_peak()
        yield
        self.peak = max(self.peak or 0, simulator.static_ram + simulator.stack_peak)


def _sign_again(target: ChipTarget, case: Case) -> Cost:
    if target.sign(case.secret, case.sample.message, case.sample.salt) != case.signature:
        raise _wrong(target, "made two different signatures from one key, message and salt")
    return _cost(target)


def _verify(target: ChipTarget, case: Case) -> Cost:
    if not target.verify(case.public, case.sample.message, case.signature):
        raise _wrong(target, "rejected a signature that should be valid")
    return _cost(target)


def _cost(target: ChipTarget) -> Cost:
    assert target.cost is not None
    return target.cost


def _wrong(target: ChipTarget, what: str) -> DeviceError:
    return DeviceError(f"the device {what}; check it with `mqavr kat {target.scheme.name}`")


def _mean(values: Iterable[int]) -> int:
    return round(fmean(values))
