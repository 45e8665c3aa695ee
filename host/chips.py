"""The chips, one row each. Nothing else on the host knows a memory size."""

from dataclasses import dataclass
from typing import Literal

from mqavr.errors import InputError

KB = 1024
Family = Literal["xmega", "mega", "dx"]


@dataclass(frozen=True)
class Chip:
    """Sizes are in bytes."""

    name: str
    """As avr-gcc's -mmcu has it."""
    title: str
    family: Family
    """Decides the instruction timings and the peripherals."""
    application: int
    """The flash below the boot section."""
    boot: int
    page: int
    sram: int
    sram_start: int
    eeprom: int
    ramp: str
    """The RAMP registers that it has, by their letters."""
    signature: int
    part: str
    """As avrdude names it."""

    @property
    def flash(self) -> int:
        return self.application + self.boot

    @property
    def key_end(self) -> int:
        """Where the flash for keys ends. The Arduino Mega's bootloader never erases the 8 KB
        below itself, so a key there could be neither replaced nor wiped."""
        return self.application - (8 * KB if self.name == "atmega2560" else 0)

    @property
    def nominal_flash(self) -> int:
        """As in the chip's name. An XMEGA's boot section comes on top of that."""
        return self.application if self.family == "xmega" else self.flash

    @property
    def aes(self) -> bool:
        """Whether it has an AES unit."""
        return self.family == "xmega"

    @property
    def pc_bytes(self) -> int:
        """What a call pushes. Two bytes of program counter reach 64K words."""
        return 3 if self.flash > 128 * KB else 2

    @property
    def hz(self) -> int:
        """The clock at which the serial application runs it."""
        return {"xmega": 32_000_000, "mega": 16_000_000, "dx": 24_000_000}[self.family]


# An ATmega's boot section is the largest that its fuses allow; a Dx is used without one.
# fmt: off
_ROWS = (
    #    name, title, family,
    #    application  boot    page  SRAM     from    EEPROM  RAMP    signature  avrdude
    Chip("atxmega128a1", "ATxmega128A1", "xmega",
         128 * KB,    8 * KB, 512,  8 * KB,  0x2000, 2 * KB, "DXYZ", 0x1E974C,  "x128a1"),
    Chip("atxmega128a1u", "ATxmega128A1U", "xmega",
         128 * KB,    8 * KB, 512,  8 * KB,  0x2000, 2 * KB, "DXYZ", 0x1E974C,  "x128a1u"),
    Chip("atxmega256a3u", "ATxmega256A3U", "xmega",
         256 * KB,    8 * KB, 512,  16 * KB, 0x2000, 4 * KB, "Z",    0x1E9842,  "x256a3u"),
    Chip("atxmega256a3bu", "ATxmega256A3BU", "xmega",
         256 * KB,    8 * KB, 512,  16 * KB, 0x2000, 4 * KB, "Z",    0x1E9843,  "x256a3bu"),
    Chip("atxmega384c3", "ATxmega384C3", "xmega",
         384 * KB,    8 * KB, 512,  32 * KB, 0x2000, 4 * KB, "Z",    0x1E9845,  "x384c3"),
    Chip("atxmega32a4u", "ATxmega32A4U", "xmega",
         32 * KB,     4 * KB, 256,  4 * KB,  0x2000, 1 * KB, "",     0x1E9541,  "x32a4u"),
    Chip("atmega328p", "ATmega328P", "mega",
         28 * KB,     4 * KB, 128,  2 * KB,  0x0100, 1 * KB, "",     0x1E950F,  "m328p"),
    Chip("atmega1284p", "ATmega1284P", "mega",
         120 * KB,    8 * KB, 256,  16 * KB, 0x0100, 4 * KB, "Z",    0x1E9705,  "m1284p"),
    Chip("atmega2560", "ATmega2560", "mega",
         248 * KB,    8 * KB, 256,  8 * KB,  0x0200, 4 * KB, "Z",    0x1E9801,  "m2560"),
    Chip("avr128da48", "AVR128DA48", "dx",
         128 * KB,    0,      512,  16 * KB, 0x4000, 512,    "Z",    0x1E9708,  "avr128da48"),
    Chip("avr128db48", "AVR128DB48", "dx",
         128 * KB,    0,      512,  16 * KB, 0x4000, 512,    "Z",    0x1E970C,  "avr128db48"),
)
# fmt: on
CHIPS = {chip.name: chip for chip in _ROWS}
DEFAULT_CHIP = CHIPS["atxmega128a1"]
_SHORT_NAMES = {"a1": "atxmega128a1", "a1u": "atxmega128a1u"}


def find_chip(name: str) -> Chip:
    """Look a chip up by avr-gcc's name for it, in either case."""
    wanted = name.strip().lower()
    try:
        return CHIPS[_SHORT_NAMES.get(wanted, wanted)]
    except KeyError:
        raise InputError(f"unknown chip {name!r}; choose one of: {', '.join(CHIPS)}") from None
