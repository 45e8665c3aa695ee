"""What a user can choose of a build."""

from dataclasses import dataclass

from mqavr.chips import Chip


@dataclass(frozen=True)
class BuildOptions:
    portable: bool = False
    """Use the kernels' C twins."""
    hardened: bool = False
    """Add the checks against faults."""
    compact: bool = False
    """Trade speed for code and RAM."""
    verify_only: bool = False
    cache: int = 0
    """Each key may take this many more bytes of flash, for a part of its expansion."""
    check_bits: int = 0
    """Verify with a private check key of this width, in place of the public key."""
    layout_of: Chip | None = None
    """Lay the keys out as for this chip, so that they move between the two."""
    sources: tuple[str, ...] = ()
    """More C files for the library, by their absolute paths."""
    flags: tuple[str, ...] = ()
    """More options for the compiler."""


DEFAULT_OPTIONS = BuildOptions()
