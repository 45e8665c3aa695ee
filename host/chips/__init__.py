"""The chips: a row for each that runs the token, and the compiler's word for any
other. Nothing else on the host knows a memory size."""

from mqavr.chips.chip import KB, Chip, Core, Family
from mqavr.chips.headers import read_chip
from mqavr.chips.rows import ROWS
from mqavr.errors import HOST_ADVICE, InputError

__all__ = ["CHIPS", "DEFAULT_CHIP", "KB", "PORTABLE", "Chip", "Core", "Family", "find_chip"]

PORTABLE = "portable"
"""What `--chip` calls any 32- or 64-bit processor."""


class _Chips(dict[str, Chip]):
    """Lists the rows, and looks up any chip."""

    def __missing__(self, name: str) -> Chip:
        if name == PORTABLE:
            raise InputError(
                f"{PORTABLE} is no AVR, but a server's verifier of UOV, MAYO or SNOVA; leave it "
                f"out here, or write it with `mqavr sdk SET --chip {PORTABLE}`; or {HOST_ADVICE}"
            )
        return read_chip(name)


CHIPS = _Chips({chip.name: chip for chip in ROWS})
DEFAULT_CHIP = CHIPS["atxmega128a1"]


def find_chip(name: str) -> Chip:
    """Look a chip up by avr-gcc's name for it, in either case."""
    return CHIPS[name.strip().lower()]
