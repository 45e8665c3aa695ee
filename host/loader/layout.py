"""Where the loader keeps things in flash. firmware/c/loader/layout.h is the other side."""

from dataclasses import dataclass

from mqavr.chips import CHIPS, KB, Chip
from mqavr.errors import InputError
from mqavr.sets import SETS

LOADER_SETS = ("uov-ip", "mayo-2")
LOADER_BYTES = 16 * KB
PAGE_BYTES = 512
_STATE_PAGES = 2
_KEY_IN_FLASH = ("mayo-2",)


def has_room(chip: Chip) -> bool:
    """An XMEGA's application table section is as large as its boot section."""
    return chip.family == "xmega" and 2 * chip.boot >= LOADER_BYTES


def raw_key_bytes(set_name: str) -> int:
    return min(SETS[set_name].scheme.raw_public_sizes())


@dataclass(frozen=True)
class Layout:
    """Addresses and sizes in bytes, for one set on one chip."""

    set_name: str
    chip: Chip

    def __post_init__(self) -> None:
        if self.set_name not in LOADER_SETS:
            raise InputError(
                f"the loader takes keys of {' or '.join(LOADER_SETS)}, not of {self.set_name}; "
                f"make one with: mqavr keygen {LOADER_SETS[0]}"
            )
        if not has_room(self.chip):
            cause = (
                f"takes {LOADER_BYTES:,} bytes that can be locked, and the {self.chip.title} has "
                f"{2 * self.chip.boot:,}"
                if self.chip.family == "xmega"
                else f"needs an XMEGA, which the {self.chip.title} is not"
            )
            fitting = ", ".join(name for name, chip in CHIPS.items() if has_room(chip))
            raise InputError(f"the loader {cause}; it runs on {fitting}")

    @property
    def loader_start(self) -> int:
        return self.chip.flash - LOADER_BYTES

    @property
    def state_start(self) -> int:
        return self.loader_start - _STATE_PAGES * PAGE_BYTES

    @property
    def slot_bytes(self) -> int:
        """The largest application that can fall back on the one before it."""
        return (self.state_start // PAGE_BYTES - 1) // 2 * PAGE_BYTES

    @property
    def staging_start(self) -> int:
        """Where a new application waits."""
        return self.slot_bytes + PAGE_BYTES

    @property
    def largest_bytes(self) -> int:
        """The largest application of all."""
        key_bytes = raw_key_bytes(self.set_name) if self.set_name in _KEY_IN_FLASH else 0
        return (self.state_start - key_bytes) // PAGE_BYTES * PAGE_BYTES
