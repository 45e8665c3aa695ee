"""One fault in each run of a signature or a verification, and what the device then sends."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

from mqavr.audit.source_lines import describe
from mqavr.build import BuildOptions
from mqavr.device import build_firmware, open_device
from mqavr.gf import Elements
from mqavr.kat import flip_first_bit
from mqavr.plans import plan_for
from mqavr.samples import sample, sample_keys
from mqavr.schemes.base import Scheme
from mqavr.serial_client.framing import Frame, Splitter
from mqavr.serial_client.protocol import LIBRARY_OK, Status
from mqavr.simulator import Simulator

_REJOINED = 1
_OUTCOME_OFFSET = 12
"""In the reply to a signature or a verification; the signature follows."""
_FEW_EXECUTIONS = 4
_SEED_PIECE_BYTES = 6


class Kind(IntEnum):
    """`FaultKind` in sim/analysis/faults.h."""

    SKIP = 0
    REGISTER_BIT = 1
    SRAM_BIT = 2


class Outcome(Enum):
    UNCHANGED = "same answer"
    REFUSED = "error"
    SILENT = "crash or hang"
    OTHER_VINEGAR = "valid, other vinegar"
    WRONG = "wrong signature"
    STUCK_VINEGAR = "stuck vinegar"
    SAME_VINEGAR = "vinegar reused"
    LEAK = "seed sent"
    FALSE_VALID = 'false "valid"'


HARMLESS = (Outcome.UNCHANGED, Outcome.REFUSED, Outcome.SILENT)


class Fault(NamedTuple):
    address: int
    execution: int
    """How often the instruction has run before."""
    kind: Kind
    bit: int


class Instruction(NamedTuple):
    address: int
    executions: int
    reads_register: int
    reads_sram: int


@dataclass
class Tally:
    instructions: int
    """The static instructions of the operation."""
    outcomes: Counter[tuple[Kind, Outcome]] = field(default_factory=Counter)
    escapes: list[tuple[Kind, Outcome, str]] = field(default_factory=list)
    """The faults with a harmful outcome, and where each struck."""


Plan = Callable[[list[Instruction], random.Random], Iterator[Fault]]


def full_plan(runs: int) -> Plan:
    """Skip every instruction, at each execution if it has few; then flip bits, to `runs` in all
    and at least a third of that."""

    def plan(instructions: list[Instruction], dice: random.Random) -> Iterator[Fault]:
        skips = 0
        for address, executions, _, _ in instructions:
            few = executions <= _FEW_EXECUTIONS
            for execution in range(executions) if few else [dice.randrange(executions)]:
                skips += 1
                yield Fault(address, execution, Kind.SKIP, 0)
        yield from _flips(instructions, dice, max(runs - skips, runs // 3))

    return plan


def slice_plan(runs: int) -> Plan:
    """Two skips to one flip, at random places."""

    def plan(instructions: list[Instruction], dice: random.Random) -> Iterator[Fault]:
        for address, executions, _, _ in dice.choices(instructions, k=runs - runs // 3):
            yield Fault(address, dice.randrange(executions), Kind.SKIP, 0)
        yield from _flips(instructions, dice, runs // 3)

    return plan


def _flips(instructions: list[Instruction], dice: random.Random, count: int) -> Iterator[Fault]:
    readers = {
        Kind.REGISTER_BIT: [each for each in instructions if each.reads_register],
        Kind.SRAM_BIT: [each for each in instructions if each.reads_sram],
    }
    for _ in range(count):
        kind = dice.choice(list(readers))
        address, executions, _, _ = dice.choice(readers[kind])
        yield Fault(address, dice.randrange(executions), kind, dice.getrandbits(16))


def attack_signing(scheme: Scheme, options: BuildOptions, plan: Plan) -> Tally:
    """Faults from the request's arrival, before the salt is hashed, until the reply is ready."""
    (secret, public), case = sample_keys(scheme.name), sample(scheme)
    genuine = scheme.sign(secret.data, [case.message], case.salt)
    vinegar = scheme.vinegar_of(secret.data, genuine)
    seed = plan_for(scheme).device_secret(secret.data).seed
    pieces = [seed[i : i + _SEED_PIECE_BYTES] for i in range(len(seed) - _SEED_PIECE_BYTES + 1)]

    def judge(reply: Frame | None, line: bytes) -> Outcome:
        if any(piece in line for piece in pieces):
            return Outcome.LEAK
        if reply is None:
            return Outcome.SILENT
        # Whatever the status says, an attacker takes the bytes that arrive.
        signature = reply.payload[_OUTCOME_OFFSET + 1 :][: len(genuine)]
        if len(signature) < len(genuine) or not any(signature):
            return Outcome.REFUSED
        if signature == genuine:
            return Outcome.UNCHANGED
        used = scheme.vinegar_of(secret.data, signature)
        if (used == vinegar).all() and not signature.startswith(genuine[: -scheme.salt_bytes]):
            return Outcome.SAME_VINEGAR
        if _is_stuck(used):
            return Outcome.STUCK_VINEGAR
        valid = scheme.verify(public.data, [case.message], signature)
        return Outcome.OTHER_VINEGAR if valid else Outcome.WRONG

    with open_device(plan_for(scheme, options=options)) as device:
        assert device.simulator
        device.load_secret(secret.data, secret.key_id)
        device.simulator.process.ask("capture", device.simulator.symbol("command_sign"))
        device.sign([case.message], case.salt)
        return _run(device.simulator, scheme, options, plan, judge)


def attack_verification(scheme: Scheme, options: BuildOptions, plan: Plan) -> Tally:
    """Faults while a signature with one changed bit is verified."""
    (secret, public), case = sample_keys(scheme.name), sample(scheme)
    forged = flip_first_bit(scheme.sign(secret.data, [case.message], case.salt))

    def judge(reply: Frame | None, line: bytes) -> Outcome:
        if reply is None:
            return Outcome.SILENT
        verdict = reply.payload[_OUTCOME_OFFSET : _OUTCOME_OFFSET + 1]
        if reply.code == Status.OK and verdict == bytes([LIBRARY_OK]):
            return Outcome.FALSE_VALID
        return (
            Outcome.UNCHANGED if reply.code == Status.OK and verdict == b"\1" else Outcome.REFUSED
        )

    with open_device(plan_for(scheme, options=options)) as device:
        assert device.simulator
        device.load_public(public.data, public.key_id)
        device.verify([case.message], forged)  # the key's checksum is checked once
        device.simulator.process.ask("capture", device.simulator.symbol("command_verify"))
        device.verify([case.message], forged)
        return _run(device.simulator, scheme, options, plan, judge)


def _is_stuck(vinegar: Elements) -> bool:
    """A quarter of it has one value, which chance does not give in GF(256)."""
    return 4 * max(Counter(vinegar.tolist()).values()) > len(vinegar)


def _run(
    simulator: Simulator,
    scheme: Scheme,
    options: BuildOptions,
    plan: Plan,
    judge: Callable[[Frame | None, bytes], Outcome],
) -> Tally:
    ask = simulator.process.ask
    numbers = [int(number) for number in ask("rehearse")[2:]]
    instructions = [Instruction(*numbers[i : i + 4]) for i in range(0, len(numbers), 4)]
    faults = sorted(plan(instructions, random.Random(scheme.name)))
    places = [number for fault in faults for number in fault[:2]]
    tally, escapes = Tally(len(instructions)), []
    for fault, cycle in zip(faults, ask("locate", len(faults), *places), strict=True):
        ending, sent = ask("inject", int(cycle), fault.kind, fault.bit)
        line = bytes.fromhex(sent)
        replies = [frame for frame in Splitter().feed(line) if frame]
        outcome = Outcome.UNCHANGED
        if int(ending) != _REJOINED:
            outcome = judge(replies[0] if replies else None, line)
        tally.outcomes[fault.kind, outcome] += 1
        if outcome not in HARMLESS:
            escapes.append((fault, outcome))
    addresses = [fault.address for fault, _ in escapes]
    where = describe(
        build_firmware(plan_for(scheme, options=options)), simulator.symbols, addresses
    )
    tally.escapes = [
        (fault.kind, outcome, f"{where[fault.address]} at {fault.address:#x}")
        for fault, outcome in escapes
    ]
    return tally
