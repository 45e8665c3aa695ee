"""A loader on a simulated chip that runs only while it is spoken to, and its figures."""

import random
import struct
from dataclasses import dataclass

from mqavr.boards import Board, board_for
from mqavr.chips import DEFAULT_CHIP, Chip
from mqavr.errors import DeviceError
from mqavr.keys import PublicKey
from mqavr.loader.firmware import LOCK_BYTE, build_loader, loader_flash
from mqavr.loader.image import HEADER_BYTES, Image, make_image
from mqavr.loader.layout import Layout
from mqavr.loader.protocol import PAYLOAD_BYTES, Outcome, Request
from mqavr.loader.transfer import Report, send_image
from mqavr.samples import sample_keys
from mqavr.serial_client.framing import Frame, Splitter, encode
from mqavr.serial_client.link import BITS_PER_BYTE
from mqavr.serial_client.protocol import Command, Status
from mqavr.simulator import Simulator
from mqavr.targets import sign

MEASURED_BYTES = 60_000
_MOST_CYCLES = 1_000_000_000
_CONFIRM_ENTRY = 8
_REQUEST = struct.pack("<I", 0x6B3DA9C5)
"""Both as in mqavr_loader.h."""
_STUB_BYTES = 6


class PowerCut(DeviceError):
    """The simulated chip has lost its power."""


def stub_application(chip: Chip, size: int, seed: int) -> bytes:
    """Calls mqavr_confirm and loops; random bytes fill it up."""
    word = (chip.application + _CONFIRM_ENTRY) // 2
    call = 0x940E | (word >> 17) << 4 | (word >> 16) & 1
    filling = random.Random(seed).randbytes(size - _STUB_BYTES)
    return struct.pack("<3H", call, word & 0xFFFF, 0xCFFF) + filling


class SimulatedLoader:
    """A locked chip with a loader. It stops wherever it would leave the loader's code."""

    def __init__(
        self, key: PublicKey, board: Board, secret: bytes | None = None, lenient: bool = False
    ) -> None:
        self.layout = Layout(key.set_name, board.chip)
        self.bytes_on_wire = 0
        self._sequence = 0
        flash = loader_flash(key, board, secret=secret)
        elf = build_loader(key.set_name, board)
        self.chip = Simulator(elf, chip=board.chip, usart=board.usart, lenient=lenient)
        for address, data in flash.items():
            self.chip.write_flash(address, data)
        self.chip.lock_bits = LOCK_BYTE
        self._fence(True)

    def __enter__(self) -> "SimulatedLoader":
        return self

    def __exit__(self, *_: object) -> None:
        self.chip.close()

    def run(self, cycles: int = _MOST_CYCLES) -> bool:
        """Go on until the loader waits; or, and then say so, until it starts the application."""
        self.chip.run_until_idle(cycles)
        if not self.chip.powered:
            raise PowerCut("the power is cut")
        return self.chip.cpu().pc < self.layout.loader_start

    def power_on(self) -> bool:
        self.chip.power_cycle()
        self.chip.receive()
        return self.run()

    def run_application(self, cycles: int = 100_000) -> None:
        """Let the application run, by default for long enough that a stub has confirmed itself."""
        self._fence(False)
        try:
            self.chip.run(cycles)
        finally:
            self._fence(True)
        if not self.chip.powered:
            raise PowerCut("the power is cut")

    def enter(self) -> None:
        """Reset with the request that mqavr_enter_loader leaves."""
        self.chip.write_sram(self.chip.chip.sram_start, _REQUEST)
        self.chip.reset()
        if self.run():
            raise DeviceError("the loader has started the application instead of waiting")

    def next_request(self, command: int, payload: bytes = b"") -> bytes:
        """As it goes on the line."""
        self._sequence = (self._sequence + 1) % 256
        wire = encode(Frame(self._sequence, command, payload))
        self.bytes_on_wire += len(wire)
        return wire

    def request(self, command: int, payload: bytes = b"", work_seconds: float = 0.0) -> Frame:
        self.chip.send(self.next_request(command, payload))
        self.run()
        received = self.chip.receive()
        self.bytes_on_wire += len(received)
        replies = Splitter().feed(received + b"\0")
        if len(replies) != 1 or not replies[0] or replies[0][:2] != (self._sequence, Status.OK):
            raise DeviceError(f"the simulated loader has answered {command:#x} with {replies}")
        return replies[0]

    def greet(self) -> None:
        self.request(Command.HELLO, b"\1abcd")

    def send(self, image: Image) -> Report:
        self.greet()
        return send_image(self, image)

    def send_part(self, image: Image, end: int) -> None:
        """Send the image's bytes up to `end`, whatever the loader makes of them."""
        wire = bytes(image)[:end]
        self.request(Request.BEGIN, wire[:HEADER_BYTES])
        for start in range(HEADER_BYTES, end, PAYLOAD_BYTES):
            self.request(Request.DATA, wire[start : start + PAYLOAD_BYTES])

    def start(self) -> bool:
        """End the session, as `mqavr update` does."""
        self.request(Request.START)
        return self.chip.cpu().pc < self.layout.loader_start

    def _fence(self, closed: bool) -> None:
        self.chip.set_breakpoints(0, self.layout.loader_start, closed)


@dataclass(frozen=True)
class LoaderFigures:
    """For an application of MEASURED_BYTES that replaces another of that size."""

    check_cycles: int
    check_seconds: float
    """From a reset to the application's first instruction."""
    install_seconds: float
    """From the first request to the new application's first instruction, less `wire_seconds`."""
    wire_seconds: float
    """All bytes in both directions, at the board's rate."""
    image_bytes: int
    flash_bytes: int
    """Of the loader."""


def measure(set_name: str, chip: Chip = DEFAULT_CHIP) -> LoaderFigures:
    """Install two applications, and time the second one."""
    secret, public = sample_keys(set_name)
    board = board_for(chip)
    with SimulatedLoader(public, board) as loader:
        for version in (1, 2):
            code = stub_application(chip, MEASURED_BYTES, version)
            image = make_image(
                code, version, loader.layout, public, lambda text: sign(secret, text)
            )
            loader.enter()
            began, loader.bytes_on_wire = loader.chip.seconds, 0
            if loader.send(image).outcome != Outcome.INSTALLED or not loader.start():
                raise DeviceError(f"the simulated loader has not installed version {version}")
            seconds = loader.chip.seconds - began
            loader.run_application()
        wire_seconds = loader.bytes_on_wire * BITS_PER_BYTE / board.baud
        loader.chip.power_cycle()
        cycles, began = loader.chip.cycles, loader.chip.seconds
        if not loader.run():
            raise DeviceError("the simulated loader has not started its application")
        return LoaderFigures(
            check_cycles=loader.chip.cycles - cycles,
            check_seconds=loader.chip.seconds - began,
            install_seconds=seconds - wire_seconds,
            wire_seconds=wire_seconds,
            image_bytes=len(bytes(image)),
            flash_bytes=sum(map(len, loader_flash(public, board).values())),
        )
