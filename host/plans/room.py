"""How much of a chip's memory a set may use."""

from dataclasses import dataclass

from mqavr.chips import KB, Chip

FIELD_TABLE_BYTES = 1024
_CODE_BYTES = 24 * KB
_APPLICATION_RAM_BYTES = {"xmega": 700, "mega": 878, "dx": 1215}
"""The serial application's buffers, and its stack down to the deepest kernel. An ATmega also holds
a copy of its EEPROM records, and a Dx a page of flash."""
_LIBRARY_CODE_BYTES = 12 * KB
_LIBRARY_STACK_BYTES = 160


def runs_application(chip: Chip) -> bool:
    """Whether the serial application fits the chip. A smaller one gets the library alone."""
    return chip.sram > 2 * KB


@dataclass(frozen=True)
class Room:
    key_flash: int
    """The flash that the code leaves for keys. config/chip.h has the same rule."""
    sram: int
    reserved_ram: int
    """What the program around the library takes of the SRAM."""

    @classmethod
    def of(cls, chip: Chip) -> "Room":
        if runs_application(chip):
            return cls(chip.key_end - _CODE_BYTES, chip.sram, _APPLICATION_RAM_BYTES[chip.family])
        return cls(chip.key_end - _LIBRARY_CODE_BYTES, chip.sram, _LIBRARY_STACK_BYTES)
