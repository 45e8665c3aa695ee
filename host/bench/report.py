"""A set's figures as lines of a table, beside the published figures, the floors and the targets."""

from dataclasses import asdict, dataclass, field

from mqavr.bench.figures import Figures
from mqavr.bench.floors import floors
from mqavr.bench.goals import limits
from mqavr.bench.published import PUBLISHED
from mqavr.boards import CPU_HZ
from mqavr.plans import plan_for

HEADINGS = (
    "Set",
    "Operation",
    "Cycles",
    "ms",
    "Portable C",
    "Published",
    "Speed-up",
    "Floor",
    "Over floor",
    "Target",
    "RAM",
    "Code",
    "Key",
    "Notes",
)
NUMERIC_COLUMNS = range(2, len(HEADINGS) - 1)


@dataclass(frozen=True)
class Goal:
    """A target for one figure, and what was measured."""

    figure: str
    limit: int
    measured: float | None

    @property
    def met(self) -> bool:
        return self.measured is not None and self.measured <= self.limit

    def __str__(self) -> str:
        return f"{self.limit:,} {'met' if self.met else 'missed'}"


@dataclass
class Line:
    """One operation of one set."""

    set: str
    operation: str
    cycles: int | None
    portable: int | None = None
    published: int | None = None
    floor: int | None = None
    goal: Goal | None = None
    ram: int | None = None
    code: int | None = None
    key: int | None = None
    notes: list[str] = field(default_factory=list)

    def cells(self) -> list[str]:
        """The texts under `HEADINGS`."""
        return [
            self.set,
            self.operation,
            number(self.cycles),
            milliseconds(self.cycles),
            number(self.portable),
            number(self.published),
            ratio(self.published, self.cycles),
            number(self.floor),
            ratio(self.cycles, self.floor),
            str(self.goal or ""),
            number(self.ram),
            number(self.code),
            number(self.key),
            "; ".join(self.notes),
        ]


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,}"


def milliseconds(cycles: int | None) -> str:
    return "" if cycles is None else f"{1000 * cycles / CPU_HZ:,.1f}"


def ratio(numerator: int | None, denominator: int | None) -> str:
    return f"{numerator / denominator:.2f}" if numerator and denominator else ""


def goals(figures: Figures) -> dict[str, Goal]:
    """The set's targets, by the name of the figure."""
    targets = limits(plan_for(figures.set))
    return {name: Goal(name, limit, getattr(figures, name)) for name, limit in targets.items()}


def as_object(figures: Figures) -> dict[str, object]:
    """Everything about a set, for `bench --json`."""
    plan = plan_for(figures.set)
    return {
        **asdict(figures),
        "published": asdict(PUBLISHED[plan.name]) if PUBLISHED.get(plan.name) else None,
        "floors": dict(floors(plan)),
        "targets": {
            name: {"limit": goal.limit, "met": goal.met} for name, goal in goals(figures).items()
        },
        "note": plan.device_note,
        "sign_refusal": plan.sign_refusal,
        "verify_refusal": plan.verify_refusal,
    }


def lines(figures: Figures) -> list[Line]:
    """Signing and verification, each with its other forms where the set has them."""
    goal = goals(figures)
    signing = [_sign(figures, goal), *_other_signing(figures, goal)]
    signing += _other_builds("sign", figures, goal)
    return [*signing, _verify(figures, goal), *_other_builds("verify", figures, goal)]


def _main_line(operation: str, figures: Figures, goal: dict[str, Goal]) -> Line:
    """The default build's figures, with the floor or else why the device refuses."""
    plan, core = plan_for(figures.set), f"{operation}_core"
    refusal = getattr(plan, f"{operation}_refusal")
    return Line(
        figures.set,
        operation,
        getattr(figures, core),
        portable=getattr(figures, f"{core}_portable"),
        published=getattr(PUBLISHED.get(plan.name), operation, None),
        floor=None if refusal else floors(plan).get(core),
        goal=goal.get(core),
        ram=getattr(figures, f"{operation}_ram"),
        code=getattr(figures, f"{operation}_code_bytes"),
        key=getattr(figures, f"{operation}_key_flash_bytes"),
        notes=[refusal] if refusal else [],
    )


def _sign(figures: Figures, goal: dict[str, Goal]) -> Line:
    plan = plan_for(figures.set)
    line = _main_line("sign", figures, goal)
    line.goal = line.goal or goal.get("sign_first_attempt")
    if plan.sign_refusal:
        return line
    if plan.device_note:
        line.operation += " (*)"
        line.notes.append(plan.device_note)
    if figures.sign_retried:
        line.notes.append(
            f"{figures.sign_retried} of {figures.messages} retried, "
            f"{number(figures.sign_first_attempt)} without"
        )
    if figures.sign_per_streamed_byte:
        line.notes.append(f"{figures.sign_per_streamed_byte} a streamed byte")
    if "sign_per_streamed_byte" in goal:
        line.notes.append(f"target a byte {goal['sign_per_streamed_byte']}")
    if code_goal := goal.get("sign_core_code_bytes"):
        line.notes.append(f"code without hashing {number(code_goal.measured)}, target {code_goal}")
    line.notes += _size_goals("sign", goal)
    return line


def _other_signing(figures: Figures, goal: dict[str, Goal]) -> list[Line]:
    def line(operation: str, name: str, ram: int | None, *notes: str) -> Line:
        made = Line(figures.set, operation, getattr(figures, name), ram=ram, notes=[*notes])
        made.floor, made.goal = floors(plan_for(figures.set)).get(name), goal.get(name)
        return made

    latency = f"{milliseconds(figures.sign_online_total)} ms with hashing"
    ram_goal = _size_goals("sign_seed_only", goal)
    candidates = [
        line("sign, seed only", "sign_core_seed_only", figures.sign_seed_only_ram, *ram_goal),
        line("sign, offline", "sign_offline", figures.sign_online_ram),
        line("sign, online", "sign_online", figures.sign_online_ram, latency),
    ]
    return [candidate for candidate in candidates if candidate.cycles is not None]


def _other_builds(operation: str, figures: Figures, goal: dict[str, Goal]) -> list[Line]:
    found = []
    for label in ("cached", "hardened", "compact"):
        name, prefix = f"{operation}_core_{label}", f"{operation}_{label}"
        if getattr(figures, name) is None:
            continue
        line = Line(
            figures.set,
            f"{operation}, {label}",
            getattr(figures, name),
            goal=goal.get(name),
            ram=getattr(figures, f"{prefix}_ram"),
            code=getattr(figures, f"{prefix}_code_bytes", None),
            notes=_size_goals(prefix, goal),
        )
        plan = plan_for(figures.set)
        if label == "cached":
            plan = plan.but(cache=plan.room.key_flash)
            signing = operation == "sign"
            line.key = plan.secret_flash_bytes if signing else plan.public_layout_bytes
        line.floor = floors(plan)[f"{operation}_core"] * (2 if label == "hardened" else 1)
        found.append(line)
    return found


def _verify(figures: Figures, goal: dict[str, Goal]) -> Line:
    plan = plan_for(figures.set)
    line = _main_line("verify", figures, goal)
    if plan.verify_refusal:
        return line
    if plan.public_streamed or plan.signature_streamed:
        line.operation += " (*)"
        line.notes.append(f"{'key' if plan.public_streamed else 'signature'} streamed")
    if figures.verify_key_check:
        line.notes.append(f"key check {number(figures.verify_key_check)} cycles")
    if figures.verify_wire_seconds:
        line.notes.append(
            f"wire {figures.verify_wire_seconds:.2f} s at {number(figures.baud)} baud"
        )
    line.notes += _size_goals("verify", goal)
    return line


def _size_goals(operation: str, goal: dict[str, Goal]) -> list[str]:
    names = {f"{operation}_ram": "RAM", f"{operation}_code_bytes": "code"}
    return [f"{label} target {goal[name]}" for name, label in names.items() if name in goal]
