"""Sessions and retransmission: every request is answered, and executed only once."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import cycle

from mqavr.errors import DeviceError
from mqavr.serial_client.framing import FRAME_OVERHEAD, Frame, Splitter, encode
from mqavr.serial_client.pin_proofs import EMPTY, absorb_request
from mqavr.serial_client.ports import SHARED_PORT, Port, PortLost
from mqavr.serial_client.protocol import (
    KEEP_RATE,
    TICKETED_COMMANDS,
    TRACED_COMMANDS,
    VERSION,
    Command,
    Hello,
    Refused,
    Status,
)

Trace = Callable[[str], None]
"""Takes one line for each frame."""

BITS_PER_BYTE = 10
_TRACED_BYTES = 24
_REPEATS_AT_A_FAST_RATE = 2
_GREETINGS_BEFORE_SILENCE = 2
"""At each rate."""
_SETTLING_SECONDS = 0.005
"""For a zero byte to leave, and for the device to change its rate."""


class DeviceReset(DeviceError):
    """The device started again and forgot the session."""


class NoGreeting(DeviceError):
    """No token answers on the port."""


@dataclass(frozen=True)
class Timing:
    """How long the link waits, in seconds."""

    resend: float = 0.25
    """Before it repeats a request; this doubles up to four times as long."""
    silence: float = 4.0
    """Before it gives up, beyond the time that the work may take."""
    slowdown: float = 1.0
    """How much slower than a chip the device may work."""
    bootloader: float = 0.0
    """The silence after which a bootloader that has heard the first greetings gives way."""


class Link:
    """Carries requests to one device. `bauds` are the rates to try."""

    def __init__(
        self,
        port: Port,
        bauds: Sequence[int],
        trace: Trace | None = None,
        timing: Timing | None = None,
    ) -> None:
        self.port = port
        self.bytes_sent = 0
        self.ticket = b""
        """A secret by which the device tells this host from the next one on the line."""
        self.transcript: bytes | None = None
        """While a PIN's proof is due: the hash of the requests that it will vouch for."""
        self._bauds = bauds
        self._trace = trace
        self._timing = timing or Timing()
        self._splitter = Splitter()
        self._arrived: deque[Frame | None] = deque()
        self._sequence = 0
        self._window = 1
        self._payload_bytes = 0
        self._last_written = time.monotonic()
        self._start_baud = self.baud = bauds[0]
        """The device's present rate."""
        self._faster: list[int] = []
        """The rates above the first that have not failed yet, in the device's order."""
        self.in_doubt = False
        """An exchange was cut short, so the next one begins with a new session."""

    @property
    def quiet_seconds(self) -> float:
        """Since the last request."""
        return time.monotonic() - self._last_written

    @property
    def _frame_seconds(self) -> float:
        return (self._payload_bytes + FRAME_OVERHEAD) * BITS_PER_BYTE / self.baud

    @property
    def _is_fast(self) -> bool:
        return self.baud != self._start_baud

    def connect(self, work_seconds: float = 0.0) -> Hello:
        """Start a session, whatever state the device and the line are in. It may be busy for
        `work_seconds`."""
        self.in_doubt, self.transcript = True, None
        self.slow_down()
        request = _fresh_hello()
        self._sequence = request.sequence
        deadline = time.monotonic() + self._timing.silence + work_seconds * self._timing.slowdown
        heard = False
        for greetings, baud in enumerate(cycle(self._bauds), 1):
            self.port.set_baud(baud)
            self._send(request, resynchronise=True)
            pause = self._timing.resend + 128 * BITS_PER_BYTE / baud
            if greetings == _GREETINGS_BEFORE_SILENCE * len(self._bauds):
                pause += self._timing.bootloader
                deadline += self._timing.bootloader
            for reply in self._replies_until(min(time.monotonic() + pause, deadline)):
                heard = True
                if reply and reply.payload[1:5] == request.payload[1:]:
                    hello = Hello.parse(reply.payload)
                    self._window, self._payload_bytes = hello.window, hello.payload_bytes
                    self._start_baud = self.baud = hello.baud
                    self._bauds = [baud]
                    self.in_doubt = False
                    return hello
            if time.monotonic() >= deadline:
                break
        rates = " or ".join(map(str, self._bauds))
        raise NoGreeting(
            f"{'nothing intelligible' if heard else 'no answer'} from {self.port.name} at {rates} "
            f"baud; {SHARED_PORT}, check the port and the rate, and write the firmware with: "
            "mqavr flash"
        )

    def offer_rates(self, rates: Sequence[int]) -> None:
        """Take the device's list of rates, which begins with the present one."""
        self._faster = list(rates[1:])

    def speed_up(self, work_seconds: float = 0.0) -> None:
        """Move to the fastest rate at which a full frame gets through."""
        while self._faster and not self._is_fast:
            rate = self._faster[-1]
            if not self.port.can_run_at(rate):
                self._faster.pop()
                continue
            self.request(Command.SET_RATE, bytes([len(self._faster)]), work_seconds)
            self.baud = rate
            self.port.set_baud(rate)
            time.sleep(_SETTLING_SECONDS)
            pattern = bytes([KEEP_RATE]) + b"\x55\xff\x01\x80" * self._payload_bytes
            self.request(Command.SET_RATE, pattern[: self._payload_bytes])

    def slow_down(self) -> None:
        """Return to the first rate. The device follows: at a faster rate, a slow zero byte is
        a framing error."""
        if self._is_fast:
            self.baud = self._start_baud
            self.port.set_baud(self._bauds[0])
            self._write(b"\0")
            time.sleep(_SETTLING_SECONDS + BITS_PER_BYTE / self.baud)

    def request(self, command: int, payload: bytes = b"", work_seconds: float = 0.0) -> Frame:
        """Send one request and return its reply."""
        (reply,) = self.pipeline(command, [payload], work_seconds)
        return reply

    def pipeline(
        self, command: int, payloads: Iterable[bytes], work_seconds: float = 0.0
    ) -> Iterator[Frame]:
        """Send requests ahead of their replies, and yield the replies, always the last one.

        A reply also acknowledges the requests before it, whose own replies may be lost."""
        if self.in_doubt:
            self.connect(work_seconds)
        waiting = iter(payloads)
        unanswered: deque[Frame] = deque()
        while True:
            while len(unanswered) < self._window and (payload := next(waiting, None)) is not None:
                self.in_doubt = True
                self._sequence = (self._sequence + 1) % 256
                unanswered.append(Frame(self._sequence, command, payload))
                # A stream goes straight to the handler that has asked for it.
                if self.transcript and command != Command.STREAM:
                    self.transcript = self.hash_of(command, payload, self.transcript)
                self._send(unanswered[-1])
            if not unanswered:
                return
            reply, repeated = self._await_reply(unanswered, work_seconds)
            if reply.code not in (Status.OK, Status.MORE):
                # See the later requests through, so that both ends go on counting alike.
                while unanswered:
                    self._await_reply(unanswered, work_seconds)
                self.in_doubt = False
                raise Refused(reply.code)
            self.in_doubt = bool(unanswered)
            if repeated:
                for later in unanswered:
                    self._send(later)
            yield reply

    def hash_of(self, command: int, payload: bytes, earlier: bytes = EMPTY) -> bytes:
        """Of a request as the token gets it."""
        return absorb_request(earlier, command, self._with_ticket(command, payload))

    def _with_ticket(self, command: int, payload: bytes) -> bytes:
        return payload + self.ticket if command in TICKETED_COMMANDS else payload

    def _await_reply(self, unanswered: deque[Frame], work_seconds: float) -> tuple[Frame, bool]:
        """Drop the requests that the next reply answers. Also says whether it took a repeat."""
        timing = self._timing
        patience = timing.silence + work_seconds * timing.slowdown + 8 * self._frame_seconds
        started = time.monotonic()
        deadline = started + patience
        repeats, damaged = 0, False
        while True:
            pause = timing.resend * min(2**repeats, 4) + 4 * self._frame_seconds
            for reply in self._replies_until(min(time.monotonic() + pause, deadline), hurry=True):
                if reply is None or reply.code == Status.BAD_FRAME:
                    # Before a repeat, it may be what an earlier request's repeats left behind.
                    damaged = repeats > 0
                    continue
                if any(reply.sequence == request.sequence for request in unanswered):
                    if reply.code == Status.NO_SESSION:
                        raise DeviceReset(
                            f"the device on {self.port.name} was reset; "
                            "check its supply and run again"
                        )
                    while unanswered.popleft().sequence != reply.sequence:
                        pass
                    return reply, repeats > 0
            is_probe = unanswered[0].code == Command.SET_RATE
            if self._is_fast and (is_probe or repeats >= _REPEATS_AT_A_FAST_RATE):
                line_failed = damaged or not work_seconds
                # Silence alone may be the device at work, and does not count against the rate.
                if line_failed or time.monotonic() >= started + timing.silence:
                    if line_failed:
                        self._faster.pop()
                    self.slow_down()
                    deadline, repeats = time.monotonic() + patience, 0
            if time.monotonic() >= deadline:
                raise DeviceError(
                    f"no answer from {self.port.name} for {patience:.0f} s; "
                    f"{SHARED_PORT}, check the cable, reset the device and run again"
                )
            repeats += 1
            self._send(unanswered[0], resynchronise=True)

    def _replies_until(self, end: float, hurry: bool = False) -> Iterator[Frame | None]:
        """Yield what arrives. With `hurry`, damage ends the wait once the line is clear."""
        over = False
        while True:
            while self._arrived:
                reply = self._arrived.popleft()
                self._show("<", reply, Status, visible=True)
                if hurry and (reply is None or reply.code == Status.BAD_FRAME):
                    end = min(end, time.monotonic() + self._window * self._frame_seconds)
                yield reply
            if over:
                return
            # One more read after the time is up: this process may have been the slow one.
            over = time.monotonic() >= end
            try:
                self._arrived.extend(self._splitter.feed(self.port.read()))
            except PortLost:
                self.port.reopen()
                return

    def _send(self, request: Frame, resynchronise: bool = False) -> None:
        """A leading zero ends whatever the device has half received."""
        self._show(">", request, Command, visible=request.code in TRACED_COMMANDS)
        request = request._replace(payload=self._with_ticket(request.code, request.payload))
        self._write(b"\0" + encode(request) if resynchronise else encode(request))

    def _write(self, wire: bytes) -> None:
        self.bytes_sent += len(wire)
        self._last_written = time.monotonic()
        try:
            self.port.write(wire)
        except PortLost:
            self.port.reopen()

    def _show(self, arrow: str, frame: Frame | None, codes: type[IntEnum], visible: bool) -> None:
        if self._trace is None:
            return
        if frame is None:
            self._trace(f"{arrow} damaged frame")
            return
        name = next((code.name for code in codes if code == frame.code), str(frame.code))
        shown = frame.payload[:_TRACED_BYTES].hex() + "..." * (len(frame.payload) > _TRACED_BYTES)
        if frame.payload and not visible:
            shown = "(not shown)"
        self._trace(f"{arrow} {frame.sequence:3} {name} [{len(frame.payload)}] {shown}".rstrip())


def _fresh_hello() -> Frame:
    """A HELLO with a random token and no letter on the wire: to a bootloader, 'e' means erase."""
    while True:
        sequence, *token = os.urandom(5)
        request = Frame(sequence, Command.HELLO, bytes((VERSION, *token)))
        if not any(bytes((byte,)).isalpha() for byte in encode(request)):
            return request
