"""One simulated chip: starting it, running it, and calling into its firmware."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mqavr.chips import DEFAULT_CHIP, Chip, find_chip
from mqavr.errors import DeviceError, InputError
from mqavr.simulator.loading import Loading
from mqavr.simulator.meters import Stop
from mqavr.simulator.process import Process
from mqavr.simulator.quirks import Quirks
from mqavr.simulator.symbols import Symbols
from mqavr.simulator.wiring import port_and_bit, usart_mask

MAX_CYCLES = 4_000_000_000
_START_UP_CYCLES = 10_000_000
_POLL_SECONDS = 0.1


class StrictStop(DeviceError):
    """The firmware did something that the chip forbids, or that is not modelled."""


@dataclass(frozen=True)
class CpuState:
    registers: bytes
    rampd: int
    rampx: int
    rampy: int
    rampz: int
    eind: int
    sreg: int
    sp: int
    pc: int
    """A byte address."""


@dataclass(frozen=True)
class CallResult(CpuState):
    """The CPU after a routine has returned."""

    cycles: int
    """From the routine's first instruction through its RET."""
    stack_bytes: int
    """The most stack in use, the return address included."""
    sp_before: int
    """What `sp` must be if the routine keeps the stack balanced."""


class Simulator(Loading):
    """A chip with a firmware in its flash, from an ELF or an Intel HEX file.

    It begins paused at `main`. Asking for `port`, or `start()`, lets it run on its own; `call`,
    `run` and `run_until` run it only while they last. It begins at the reset vector instead if
    it starts in the boot section, or if GDB is to attach.

    `bare` leaves out the peripherals, which most chips lack here anyway; see sim/chips/bare.c.
    The serial line reaches `usart`, or all USARTs. `bridge_baud` and `pins_low` are as for
    `set_bridge` and `hold_low`. `jitter_seed` picks the noise of the RTC's oscillator. `locked`
    bars programmers; without it the locks are those of the state file, or else open.
    """

    def __init__(
        self,
        elf: Path | str | None,
        *,
        chip: Chip | str = DEFAULT_CHIP,
        bare: bool = False,
        usart: str | None = None,
        bootloader: Path | str | None = None,
        state_file: Path | str | None = None,
        serial_number: bytes | None = None,
        locked: bool = False,
        lenient: bool = False,
        gdb_port: int | None = None,
        core: Literal["fast", "simavr"] = "fast",
        quirks: Quirks | None = None,
        jitter_seed: int = 0,
        bridge_baud: int | None = None,
        pins_low: Iterable[str] = (),
    ) -> None:
        self.chip = find_chip(chip) if isinstance(chip, str) else chip
        wired = usart_mask(self.chip, usart)
        self.symbols = Symbols()
        self.process = Process(self.chip, bare)
        self._started = False
        try:
            self.process.ask("configure", lenient, core == "simavr", wired, jitter_seed)
            if quirks is not None:
                quirks.apply(self.process)
            self.set_bridge(bridge_baud)
            for pin in pins_low:
                self.hold_low(pin)
            if state_file is not None:
                self._ask_about_file("state_file", state_file, "cannot keep the chip's state in")
            if serial_number is not None:
                self.serial_number = serial_number
            if locked:
                self.locked = True
            for image in (bootloader, elf):
                if image is not None:
                    self.load(image)
            self.gdb_port = None if gdb_port is None else self._listen_for_gdb(gdb_port)
            self.power_cycle()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Simulator":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.process.close()

    @property
    def port(self) -> str:
        """The pseudo-terminal of the serial line. A strict stop hangs it up."""
        path = self.process.ask("port")[0]
        if not self._started and self.gdb_port is None:
            self.start()
        return path

    def send(self, data: bytes) -> None:
        """Put bytes on the serial line, without a terminal."""
        self.process.ask("send", data)

    def receive(self) -> bytes:
        """What the firmware has sent, if there is no terminal."""
        return bytes.fromhex(self.process.ask("receive")[0])

    def set_bridge(self, most_baud: int | None, host_baud: int | None = None) -> None:
        """Put a USB bridge with a highest rate into the line, or with None take it out.

        Bytes then turn to garbage if the chip's and the host's rates differ, or are too high.
        The host's rate is the terminal's, unless it is given.
        """
        self.process.ask("bridge", most_baud or 0, host_baud or 0)

    def hold_low(self, pin: str, held: bool = True) -> None:
        """Press or release a button between a pin, such as "PF0", and ground."""
        self.process.ask("hold_low", *port_and_bit(pin), held)

    def tap(self, pin: str, tapped: bool = True) -> None:
        """Start or stop pressing such a button again and again, each time for over 2 s."""
        self.process.ask("tap", *port_and_bit(pin), tapped)

    def start(self) -> None:
        """Let the chip run on its own."""
        self._started = True
        self.process.ask("running", True)

    def pause(self) -> None:
        self._started = False
        self.process.ask("running", False)

    def run(self, cycles: int = MAX_CYCLES) -> Stop:
        """Run for some cycles, or until nothing but the host could wake the CPU."""
        return self._run(cycles)

    def run_until_idle(self, cycles: int = MAX_CYCLES) -> Stop:
        """As `run`, but also stop at a sleep that only a timer would end."""
        return self._run(cycles, wait_for_host=True)

    def pass_time(self, seconds: float) -> None:
        """Let simulated time pass without waiting for it. A chip that ran on its own goes on."""
        started = self._started
        self._run(round(seconds * self.hertz))
        if started:
            self.start()

    def set_breakpoints(self, start: int, end: int, on: bool = True) -> None:
        """Make `run` end with Stop.BREAKPOINT before any instruction in this range of flash."""
        self.process.ask("break", start, end, on)

    def skip(self) -> None:
        """Pass over the next instruction, as a glitch might."""
        self.process.ask("skip")

    def snapshot(self) -> None:
        """Save the CPU, the peripherals, all memories, and what was sent but has not arrived."""
        self.process.ask("snapshot")

    def restore(self) -> None:
        """Return to the last snapshot. What the chip has sent and nobody has read is dropped."""
        self.process.ask("restore")

    def run_until(self, where: str | int, max_cycles: int = MAX_CYCLES) -> None:
        """Run until the CPU is about to execute a symbol or an address."""
        address = self._address(where)
        self.set_breakpoints(address, address + 2)
        try:
            stop = self._run(max_cycles)
        finally:
            self.set_breakpoints(address, address + 2, on=False)
        if stop != Stop.BREAKPOINT:
            place = self.symbols.describe(self.cpu().pc)
            raise DeviceError(f"the firmware did not reach {where}; it is at {place}")

    def call(
        self, routine: str | int, registers: bytes = bytes(32), max_cycles: int = MAX_CYCLES
    ) -> CallResult:
        """Call a routine with r0 to r31 set. Memory keeps its effects; the CPU is put back."""
        self._started = False
        fields = self.process.ask("call", self._address(routine), max_cycles, bytes(registers))
        stop, returned, cycles, stack_bytes, sp_before = map(int, fields[:5])
        cpu = _parse_cpu(fields[5:])
        if stop == Stop.CHECK:
            self.check()
        if not returned:
            place = self.symbols.describe(cpu.pc)
            raise DeviceError(f"{routine} has not returned after {cycles} cycles; it is at {place}")
        return CallResult(**vars(cpu), cycles=cycles, stack_bytes=stack_bytes, sp_before=sp_before)

    def cpu(self) -> CpuState:
        return _parse_cpu(self.process.ask("cpu"))

    def reset(self) -> None:
        """Pull the reset pin: SRAM stays, and a page write under way is finished."""
        self._reset(power=False)

    def power_cycle(self) -> None:
        """Cut the power, if it is on, and restore it: SRAM is lost."""
        self._reset(power=True)

    def brown_out(self) -> None:
        """Let the supply sag and recover: a reset with brown-out detection, else a StrictStop."""
        self.process.ask("brown_out")
        self.check()
        self._run_to_main()

    def cut_power_at(self, step: int | None, seed: int = 2) -> None:
        """Cut the power during the n-th erase or write from now (1 is the next; None: never).

        Seed 0 leaves the page as it was and seed 1 finishes it; any other tears it in its own way.
        """
        self.process.ask("cut_power", step or 0, seed)

    def check(self) -> None:
        """Raise StrictStop if a check has stopped the chip, or DeviceError if the program died."""
        if self._status().stop == Stop.CHECK:
            [failure] = self._reports("failure")
            raise StrictStop(f"the simulated chip stopped {failure}")

    def warnings(self) -> list[str]:
        """The checks that failed on a lenient chip, one for each place."""
        return self._reports("warnings")

    def wait(self, warn: Callable[[str], None] | None = None) -> None:
        """Block until the power is cut, or raise the check that stops the chip. GDB, if attached,
        gets the check first."""
        told = 0
        while self.powered:
            if warn is not None:
                warnings = self.warnings()
                for warning in warnings[told:]:
                    warn(warning)
                told = len(warnings)
            if not self._status().debugged:
                self.check()
            time.sleep(_POLL_SECONDS)

    def _run(self, cycles: int, wait_for_host: bool = False) -> Stop:
        self._started = False
        stop = Stop(self.process.numbers("run", cycles, wait_for_host)[0])
        if stop == Stop.CHECK:
            self.check()
        return stop

    def _reset(self, power: bool) -> None:
        self.process.ask("reset", power)
        self._run_to_main()

    def _run_to_main(self) -> None:
        starts_application = "main" in self.symbols and not self.fuse_settings.boot_reset
        if starts_application and not self._started and self.gdb_port is None:
            self.run_until("main", _START_UP_CYCLES)

    def _address(self, where: str | int) -> int:
        return self.symbol(where) if isinstance(where, str) else where

    def _reports(self, command: str) -> list[str]:
        fields = self.process.ask(command)
        return [
            f"at {self.symbols.describe(int(address))}: {bytes.fromhex(text).decode()}"
            for address, text in zip(fields[0::2], fields[1::2], strict=True)
        ]

    def _listen_for_gdb(self, port: int) -> int:
        if not 0 <= port <= 0xFFFF:
            raise InputError(f"{port} is no TCP port; choose one from 1024 to 65535")
        try:
            return self.process.numbers("gdb", port)[0]
        except InputError as error:
            raise InputError(f"cannot serve GDB on port {port} ({error}); choose another") from None


def _parse_cpu(fields: Sequence[str]) -> CpuState:
    registers, ramps, *numbers = fields
    return CpuState(bytes.fromhex(registers), *bytes.fromhex(ramps), *map(int, numbers))
