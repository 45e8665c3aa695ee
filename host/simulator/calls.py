"""Calling C functions of an image by avr-gcc's convention, with their arrays in free SRAM."""

import random
from collections.abc import Sequence

from mqavr.errors import DeviceError
from mqavr.simulator.simulator import MAX_CYCLES, CallResult, Simulator

_PRESERVED = (*range(2, 18), 28, 29)
_GUARD_BYTES = 4


class Far(int):
    """A 32-bit argument. Any other takes one pair of registers."""


class Caller:
    """Fills the other registers with noise, and holds each call to the convention."""

    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator
        self.max_cycles = MAX_CYCLES
        self._noise = random.Random(0)
        self._guards: list[tuple[int, bytes]] = []
        self._free = 0
        self.release()

    def release(self) -> None:
        """Forget all arrays."""
        self._free = self.simulator.chip.sram_start + self.simulator.static_ram
        self._guards.clear()

    def place(self, data: bytes, alignment: int = 1, guarded: bool = True) -> int:
        """Copy an array to SRAM, between bytes that no call may change; returns its address."""
        address = -(-(self._free + _GUARD_BYTES) // alignment) * alignment
        guard = self._noise.randbytes(_GUARD_BYTES)
        self.simulator.write_sram(address - _GUARD_BYTES, guard + data + guard)
        if guarded:
            self._guards += [(address - _GUARD_BYTES, guard), (address + len(data), guard)]
        self._free = address + len(data) + _GUARD_BYTES
        return address

    def call(self, function: str, *arguments: int) -> CallResult:
        before = self._registers(arguments)
        after = self.simulator.call(function, before, self.max_cycles)
        broken = [f"r{n}" for n in _PRESERVED if after.registers[n] != before[n]]
        ramps = after.rampd | after.rampx | after.rampy | after.eind
        if "D" in self.simulator.chip.ramp:  # only there does RAMPZ extend loads and stores
            ramps |= after.rampz
        broken += ["r1"] * bool(after.registers[1]) + ["a RAMP register"] * bool(ramps)
        broken += ["the stack pointer"] * (after.sp != after.sp_before)
        for address, guard in self._guards:
            if self.simulator.read_sram(address, _GUARD_BYTES) != guard:
                broken.append(f"the memory at {address:#x}")
        if broken:
            raise DeviceError(f"{function} has changed {', '.join(broken)}")
        return after

    def _registers(self, arguments: Sequence[int]) -> bytes:
        registers = bytearray(self._noise.randbytes(32))
        registers[1] = 0
        end = 26
        for argument in arguments:
            size = 4 if isinstance(argument, Far) else 2
            registers[end - size : end] = (argument % 256**size).to_bytes(size, "little")
            end -= size
        return bytes(registers)
