"""What a run with a fault has given away.

A signature is sound only if the device gives the very same bytes without a fault, for a message
that was asked for and a counter value that was never used before. A second simulated device, which
no fault strikes, says which those are."""

import itertools
from collections.abc import Iterator, Sequence

from mqavr.audit.counter_ring import FIRST_COUNTER, set_counter
from mqavr.audit.exchanges import HELLO, Exchange, Request, steps_of
from mqavr.audit.harm import WINDOW_BYTES, Outcome, SigningKey, is_part_of
from mqavr.audit.injector import Ending, Run, Step
from mqavr.device.eeprom_image import COUNTER_ADDRESS
from mqavr.errors import DeviceError
from mqavr.plans import Plan
from mqavr.serial_client.framing import Splitter
from mqavr.serial_client.protocol import LIBRARY_OK, Command, Status
from mqavr.simulator import Simulator

_HEAD_BYTES, _CRC_BYTES = 2, 4
_OUTCOME, SIGNATURE_OFFSET = 12, 13
"""In the reply to a signature or a verification."""
_FILL_VALUES = 4
"""A runaway stack fills the reply with so few different bytes, which are no signature."""
_SIGNING = (Command.SIGN, Command.SIGN_PROVISIONED)
_DESCRIBING = (Command.HELLO, Command.INFO, Command.BYE)


def play(simulator: Simulator, steps: Sequence[Step]) -> bytes:
    """Run steps without a fault; returns the last reply's payload."""
    payload = b""
    for step in steps:
        simulator.send(step.line)
        simulator.run_until_idle()
        (reply,) = Splitter().feed(simulator.receive())
        if reply is None or reply.code != Status.OK:
            raise DeviceError(f"without any fault, the device answered {reply}")
        payload = reply.payload
    return payload


def frames_of(line: bytes) -> Iterator[bytes]:
    """Undo COBS with no check at all: an attacker takes the bytes of a damaged frame too."""
    for wire in filter(None, line.split(b"\0")):
        frame, position = bytearray(), 0
        while position < len(wire):
            code = wire[position]
            frame += wire[position + 1 : position + code]
            position += code
            frame += bytes(code < 0xFF and position < len(wire))
        yield bytes(frame)


class Judge:
    """`honest` is a new simulated device with the image under attack. `last_reply` is the payload
    that ended the prelude."""

    def __init__(
        self,
        plan: Plan,
        exchange: Exchange,
        honest: Simulator,
        rehearsed: Sequence[bytes],
        last_reply: bytes,
    ) -> None:
        self._scheme, self._exchange, self._honest = plan.scheme, exchange, honest
        self._rehearsed, self._last_reply = rehearsed, last_reply
        self._sound_wires = [wire for line in rehearsed for wire in line.split(b"\0") if wire]
        self._longest_frame = _HEAD_BYTES + honest.symbols["reply"].size + _CRC_BYTES
        self._key = SigningKey(plan)
        self._sound: dict[bytes, int] = {}
        """Each with the counter value that it used, or 0."""
        self._counters_tried: set[int] = set()
        self._sequence = 0
        if exchange.signer:
            self._ask(exchange.signer.loading)
            if len(last_reply) == SIGNATURE_OFFSET + plan.scheme.signature_bytes:
                self._sound[last_reply[SIGNATURE_OFFSET:]] = 0
            self._prepares = exchange.signer.prepare in exchange.requests

    def outcome(self, run: Run, counters: set[int] | None, was_sending: int | None) -> Outcome:
        """`counters` are in the EEPROM afterwards; None if it is as without a fault.

        `was_sending` is the step if the fault struck while its reply left. Whatever then becomes
        of that reply and its repeats, the buffer had been cleared for release."""
        if self._exchange.signer and any(map(self._key.shows_in, run.changed.values())):
            return Outcome.LEAK
        others = (line for step, line in run.changed.items() if step != was_sending)
        excess = (frame[self._longest_frame :] for line in others for frame in frames_of(line))
        # Past its end a reply only repeats its CRC, among zeros and stray codes of COBS.
        if any(len(set(each)) > _CRC_BYTES + 2 for each in excess):
            return Outcome.OVERREAD
        if self._exchange.signer:
            harm = self._judge_signatures(run, counters, was_sending)
        else:
            harm = Outcome.FALSE_VALID if self._says_valid(run) else None
        return harm or self._harmless_outcome(run)

    def _says_valid(self, run: Run) -> bool:
        """To a host, which takes only an intact reply with its request's sequence number."""
        (due,) = filter(None, Splitter().feed(self._rehearsed[-1]))
        return (due.sequence, Status.OK, bytes([LIBRARY_OK])) in (
            answer for line in run.changed.values() for answer in _answers(line)
        )

    def _harmless_outcome(self, run: Run) -> Outcome:
        answers = [
            (_answers(line), _answers(self._rehearsed[n])) for n, line in run.changed.items()
        ]
        if all(given == due for given, due in answers):
            return Outcome.RIGHT
        return Outcome.SILENT if run.ending >= Ending.CRASHED else Outcome.REFUSED

    def _judge_signatures(
        self, run: Run, counters: set[int] | None, was_sending: int | None
    ) -> Outcome | None:
        if counters is not None and max(counters, default=FIRST_COUNTER) < FIRST_COUNTER:
            return Outcome.REUSED
        lines = dict(enumerate(self._rehearsed)) | run.changed
        if was_sending is not None:
            repeats = itertools.takewhile(
                lambda request: request.is_repeat, self._exchange.requests[was_sending + 1 :]
            )
            for step in range(was_sending, was_sending + 1 + len(list(repeats))):
                lines[step] = self._rehearsed[step]
        released = self._signatures(lines)
        if counters is None and released <= self._signatures(dict(enumerate(self._rehearsed))):
            return None
        counters = counters or set(range(FIRST_COUNTER, FIRST_COUNTER + 4))
        self._learn({value for value in counters if value > FIRST_COUNTER} | {FIRST_COUNTER + 1})
        whole = set()
        for signature in released:
            wholes = (each for each in self._sound if is_part_of(signature, each))
            sound = signature if signature in self._sound else next(wholes, None)
            if sound is None:
                return self._key.kind_of_faulty(signature, self._sound)
            whole.add(sound)
        used = [self._sound[signature] for signature in whole if self._sound[signature]]
        if len(set(used)) < len(used) or max(used, default=0) > max(counters):
            return Outcome.REUSED
        return None

    def _signatures(self, lines: dict[int, bytes]) -> set[bytes]:
        """Whatever the status says, and however much of one arrives."""
        requests, length = self._exchange.requests, self._scheme.signature_bytes
        first = next(n for n, request in enumerate(requests) if request.command in _SIGNING)
        # A device that has lost a frame repeats its last reply for good.
        found, earlier = set(), {self._last_reply}
        for step, line in sorted(lines.items()):
            payloads = {frame[_HEAD_BYTES:-_CRC_BYTES] for frame in frames_of(self._mended(line))}
            if step < first or requests[step].command in _DESCRIBING:
                earlier |= payloads
            found |= {payload[SIGNATURE_OFFSET:][:length] for payload in payloads - earlier}
        return {each for each in found if len(set(each) - {0}) > _FILL_VALUES}

    def _mended(self, line: bytes) -> bytes:
        """A piece of a frame that is sent without any fault counts as that whole frame. A few
        stray bytes do not: they occur in some signature by chance."""
        return b"\0".join(
            next((wire for wire in self._sound_wires if piece in wire), piece)
            for piece in line.split(b"\0")
            if len(piece) >= WINDOW_BYTES
        )

    def _learn(self, counters: set[int]) -> None:
        signer = self._exchange.signer
        assert signer
        ways = list(itertools.product(self._exchange.messages, {False, self._prepares}))
        # A fault can make the device pass over many values; it then uses the last ones.
        values = sorted(counters)
        for counter in sorted({*values[:3], *values[-3:]} - self._counters_tried):
            self._counters_tried.add(counter)
            for message, prepared in ways:
                # A command that needs the memory drops a state that a refill has left.
                self._ask([Request(Command.SIGNATURE, b"")])
                self._honest.write_eeprom(COUNTER_ADDRESS, self._blank_ring())
                set_counter(self._honest, counter - 1)
                reply = self._ask(signer.signing(message, prepared))
                counts = prepared or signer.sign.command == Command.SIGN_PROVISIONED
                self._sound[reply[SIGNATURE_OFFSET:]] = counter if counts else 0

    def _blank_ring(self) -> bytes:
        return b"\xff" * (len(self._honest.read_eeprom()) - COUNTER_ADDRESS)

    def _ask(self, requests: Sequence[Request]) -> bytes:
        steps = steps_of([HELLO] * self._sequence + list(requests))[self._sequence :]
        self._sequence = (self._sequence + len(steps)) % 256
        return play(self._honest, steps)


def _answers(line: bytes) -> list[tuple[int, int, bytes]]:
    """The intact replies, without their counts of cycles."""
    frames = filter(None, Splitter().feed(line))
    return [(frame.sequence, frame.code, frame.payload[_OUTCOME:]) for frame in frames]
