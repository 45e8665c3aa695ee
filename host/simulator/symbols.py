"""The names in a firmware image."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from mqavr.errors import InputError

DATA_SPACE = 0x800000
EEPROM_SPACE = 0x810000


@dataclass(frozen=True)
class Symbol:
    """An entry of the symbol table, at its address in the ELF file."""

    name: str
    address: int
    size: int
    kind: str
    """f: a function; g and l: another global or local label in the code; d: anything else."""

    @property
    def source_name(self) -> str:
        """Without the suffix that the compiler gives a local or specialised copy."""
        return self.name.partition(".")[0]


class Symbols:
    """Finds addresses by name, and functions by address."""

    def __init__(self) -> None:
        self._by_name: dict[str, Symbol] = {}
        self._routines: list[Symbol] = []
        self._starts: list[int] = []

    def add(self, fields: Sequence[str]) -> None:
        """Take in the simulator's listing of one file."""
        rows = zip(fields[0::4], fields[1::4], fields[2::4], fields[3::4], strict=True)
        # Link-time optimization adds a suffix to the names of static objects.
        symbols = [
            Symbol(name.partition(".lto_priv.")[0], int(address), int(size), kind)
            for address, size, kind, name in rows
        ]
        self._by_name.update((symbol.name, symbol) for symbol in symbols)
        self._routines += [symbol for symbol in symbols if symbol.kind in "fg"]
        # Of several names for one address the last wins: a function before a linker's marker.
        self._routines.sort(key=lambda s: (s.address, s.kind == "f", not s.name.startswith("_")))
        self._starts = [symbol.address for symbol in self._routines]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Symbol:
        if name not in self._by_name:
            raise InputError(f"the firmware has no symbol {name}")
        return self._by_name[name]

    @property
    def function_starts(self) -> Sequence[int]:
        """In rising order."""
        return self._starts

    def function_at(self, address: int) -> Symbol:
        """The routine that holds a flash address."""
        index = bisect.bisect_right(self._starts, address)
        return self._routines[index - 1] if index else Symbol("flash", 0, 0, "g")

    def describe(self, address: int) -> str:
        """A flash address as `function+0x12 (0x3456)`."""
        function = self.function_at(address)
        return f"{function.name}+{address - function.address:#x} ({address:#x})"
