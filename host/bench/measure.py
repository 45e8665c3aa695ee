"""Measuring one set on a device."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean

from mqavr.bench.figures import Figures
from mqavr.bench.footprint import library_ram
from mqavr.build import code_sizes
from mqavr.errors import DeviceError
from mqavr.keys import PublicKey, SecretKey
from mqavr.plans import DEFAULT_OPTIONS, Plan
from mqavr.samples import Sample, sample, sample_keys
from mqavr.schemes.base import Progress, no_progress
from mqavr.targets import SIMULATOR, Cost, DeviceTarget, HostTarget, connect

KEYS = 2
MESSAGES_PER_KEY = 8

_MORE_BUILDS = {
    "uov-ip": ("hardened",),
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


def other_builds(plan: Plan) -> dict[str, Plan]:
    """What the benchmark measures beside a set's default build."""
    labels = ("portable", *_MORE_BUILDS.get(plan.name, ()))
    variants = {label: plan.but(None, **{label: True}) for label in labels}
    if plan.offers_cache:
        variants["cached"] = plan.but(cache=plan.room.key_flash)
    return variants


def measure_set(
    plan: Plan,
    target: str = SIMULATOR,
    *,
    baud: int | None = None,
    trace: Callable[[str], None] | None = None,
    progress: Progress = no_progress,
) -> Figures:
    """Run the benchmark for one set. Only the simulator adds RAM, code and the other builds."""
    benchmark = _Benchmark(plan, progress)

    @contextmanager
    def opened(variant: Plan) -> Iterator[DeviceTarget]:
        with connect(variant, target, baud=baud, trace=trace) as device:
            assert isinstance(device, DeviceTarget)
            yield device

    with opened(plan) as device:
        benchmark.measure(device)
    if target != SIMULATOR:
        return benchmark.figures
    benchmark.measure_flash()
    if plan.options != DEFAULT_OPTIONS:
        return benchmark.figures

    variants = other_builds(plan)
    for label, variant in variants.items():
        with opened(variant) as device:
            benchmark.measure_variant(device, label)
    if "compact" in variants:
        benchmark.measure_compact_footprint()
    return benchmark.figures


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
        self.figures = Figures(scheme.name, *sizes, messages=len(self._cases))

    def measure(self, target: DeviceTarget) -> None:
        """Time everything that the device can do with this set."""
        self.figures.baud = target.device.info().baud
        if self.plan.sign_refusal:
            self._sign_on_host()
        else:
            self._sign(target)
            if self.plan.streamed_key_bytes and not self.plan.secret_flash_bytes:
                self._rate_the_stream(target)
            if self.plan.can_prepare and not target.device.info().hardened:
                self._sign_online(target)
            if self.plan.secret_flash_optional:
                self._sign_from_seed(target)
        if not self.plan.verify_refusal:
            self._verify(target)

    def measure_variant(self, target: DeviceTarget, label: str) -> None:
        """Time another build, on the first message of each key that `measure` signed at once."""
        operations = (
            ("sign", self.plan.sign_refusal, _sign_again),
            ("verify", self.plan.verify_refusal, _verify),
        )
        for operation, refusal, perform in operations:
            if refusal:
                continue
            ram, costs = _RamGauge(target), []
            for case in self._each(self._one_case_per_key()):
                target.load(case.secret if operation == "sign" else case.public)
                with ram.watching():
                    costs.append(perform(target, case))
            cycles = _mean(cost.cycles_core for cost in costs)
            setattr(self.figures, f"{operation}_core_{label}", cycles)
            if label != "portable":
                setattr(self.figures, f"{operation}_{label}_ram", ram.peak)

    def measure_compact_footprint(self) -> None:
        """As the papers count: the library alone, linked for one operation."""
        figures, plan = self.figures, self.plan.but(compact=True)
        sizes = code_sizes(plan)
        figures.sign_compact_code_bytes, figures.verify_compact_code_bytes = (
            sizes.sign,
            sizes.verify,
        )
        figures.sign_compact_ram = library_ram(plan, signing=True)
        figures.verify_compact_ram = library_ram(plan, signing=False)

    def measure_flash(self) -> None:
        """Size the library, and the keys as the kernels lay them out."""
        figures, plan = self.figures, self.plan
        sizes = code_sizes(plan)
        figures.code_bytes = sizes.both
        if not plan.sign_refusal:
            figures.sign_code_bytes, figures.sign_core_code_bytes = sizes.sign, sizes.sign_core
            figures.sign_key_flash_bytes = plan.secret_flash_bytes
        if not plan.verify_refusal:
            figures.verify_code_bytes = sizes.verify
            stored = 0 if plan.public_streamed else plan.public_layout_bytes
            figures.verify_key_flash_bytes = stored

    def _sign_on_host(self) -> None:
        host = HostTarget(self.scheme)
        for case in self._each(self._cases):
            case.signature = host.sign(case.secret, case.sample.message, case.sample.salt)

    def _sign(self, target: DeviceTarget) -> None:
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
        figures.sign_retried = sum(case.retried for case in self._cases)
        figures.sign_ram = ram.peak
        figures.pinned_sign = cores[0]

    def _rate_the_stream(self, target: DeviceTarget) -> None:
        simulator = target.device.simulator
        if simulator:
            simulator.start_profile()
            cycles = _sign_again(target, self._one_case_per_key()[-1]).cycles_core
            profile = simulator.profile()
            cycles -= profile["mqavr_gf_lu_factor"] + profile["mqavr_gf_lu_solve"]
            self.figures.sign_per_streamed_byte = round(cycles / self.plan.streamed_key_bytes, 1)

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
        self.figures.sign_offline = _mean(offline)
        self.figures.sign_online = _mean(cost.cycles_core for cost in costs)
        self.figures.sign_online_total = _mean(cost.cycles_total for cost in costs)
        self.figures.sign_online_ram = ram.peak

    def _sign_from_seed(self, target: DeviceTarget) -> None:
        costs = []
        ram = _RamGauge(target)
        for case in self._each(self._one_case_per_key()):
            target.load(case.secret, seed_only=True)
            with ram.watching():
                costs.append(_sign_again(target, case))
        self.figures.sign_core_seed_only = _mean(cost.cycles_core for cost in costs)
        self.figures.sign_seed_only_ram = ram.peak

    def _verify(self, target: DeviceTarget) -> None:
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

    def __init__(self, target: DeviceTarget) -> None:
        self._simulator = target.device.simulator
        self.peak: int | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        if self._simulator is None:
            yield
            return
        self._simulator.reset_stack_peak()
        yield
        self.peak = max(self.peak or 0, self._simulator.static_ram + self._simulator.stack_peak)


def _sign_again(target: DeviceTarget, case: Case) -> Cost:
    if target.sign(case.secret, case.sample.message, case.sample.salt) != case.signature:
        raise _wrong(target, "made two different signatures from one key, message and salt")
    return _cost(target)


def _verify(target: DeviceTarget, case: Case) -> Cost:
    if not target.verify(case.public, case.sample.message, case.signature):
        raise _wrong(target, "rejected a signature that should be valid")
    return _cost(target)


def _cost(target: DeviceTarget) -> Cost:
    assert target.cost is not None
    return target.cost


def _wrong(target: DeviceTarget, what: str) -> DeviceError:
    return DeviceError(f"the device {what}; check it with `mqavr kat {target.scheme.name}`")


def _mean(values: Iterable[int]) -> int:
    return round(fmean(values))
