"""Public keys as the files in firmware/c/public_map evaluate them."""

from abc import ABC, abstractmethod

import numpy as np

from mqavr.gf import Elements
from mqavr.plans.base import Macros, Plan
from mqavr.plans.room import Room
from mqavr.schemes import quadratic
from mqavr.schemes.bit_planes import slice_strip

_LINKED_STRIP = 22
_COMPACT_BUCKETS = 12
_TABLE_STRIP = 23
_RAM_BESIDE_STREAM = 2242
"""What the serial application keeps from vectors, product tables and one chunk of the stream."""
_MORE_RAM_ON_ATMEGA = 512
"""For software AES, and the application's copy of its EEPROM."""
_STREAM_STATE_BYTES = 32
_MOST_COLUMNS = 31
_LARGEST_BATCH = 2200
"""A batch costs about 11,000 cycles a strip whatever its size, so more RAM would gain little."""


class PublicMap(ABC):
    """Quadratic forms in `variables` variables, one for each equation."""

    size: int
    """Bytes of the layout."""
    ram: int
    """Bytes of the workspace, and of the buffer that a stream needs."""
    streamed = False

    def __init__(self, variables: int, equations: int) -> None:
        self.variables = variables
        self.equations = equations
        self.monomials = quadratic.monomial_count(variables)

    @abstractmethod
    def lay_out(self, entries: Elements) -> bytes:
        """Arrange a map that is given as `quadratic.to_triangle` gives it."""

    def choices(self) -> Macros:
        """For core/public_map/params.h."""
        return {"MQAVR_KEY_STREAMED": self.streamed}


class LinkedStrips:
    """Entries in flash for public_map/linked_sum.h: strips of equations, with whole groups of
    eight bit-sliced."""

    def __init__(self, equations: int) -> None:
        widest, sliced = _LINKED_STRIP, _LINKED_STRIP // 8 * 8
        count = -(-equations // widest)
        width = sliced if equations - (count - 1) * sliced <= widest else widest
        self._widths = [width] * (count - 1) + [equations - (count - 1) * width]

    def lay_out(self, entries: Elements) -> bytes:
        strips = np.split(entries, np.cumsum(self._widths[:-1], dtype=int), axis=1)
        return b"".join(slice_strip(strip) for strip in strips)


class LinkedMap(PublicMap):
    """In flash, with an entry for every monomial. Each monomial of a batch takes a node of two
    bytes, and a batch is as large as `free_ram` allows."""

    def __init__(self, variables: int, equations: int, free_ram: int, compact: bool) -> None:
        super().__init__(variables, equations)
        self.size = self.monomials * equations
        self._strips = LinkedStrips(equations)
        vectors = equations + variables + 1
        whole = equations + 2 * self.monomials + 2  # the last nodes take the point's place
        if self.monomials <= _LARGEST_BATCH and whole <= free_ram:
            self._batch, self.ram = self.monomials, whole
        else:
            self._batch = max(variables, min(_LARGEST_BATCH, (free_ram - vectors) // 2))
            self.ram = vectors + 2 * self._batch
        if compact:
            self.ram = vectors + _COMPACT_BUCKETS * min(equations, _LINKED_STRIP)

    def lay_out(self, entries: Elements) -> bytes:
        return self._strips.lay_out(entries)

    def choices(self) -> Macros:
        return {**super().choices(), "PUBLIC_MAP_BATCH": self._batch}


class StreamedMap(PublicMap):
    """Over the wire: by group of columns, then row, strip of equations, and column."""

    streamed = True

    def __init__(self, variables: int, equations: int, room: Room, other_ram: int = 0) -> None:
        super().__init__(variables, equations)
        self._strips = -(-equations // _TABLE_STRIP)
        self._width = -(-equations // self._strips)
        self._padded = self._strips * self._width
        free = room.sram - _RAM_BESIDE_STREAM - other_ram - 2 * (variables + self._padded)
        self._group = max(1, min(free // (256 + self._padded), variables, _MOST_COLUMNS))
        tables = 256 * self._group + 255
        chunk = self._group * self._padded + _STREAM_STATE_BYTES
        self.ram = self._padded + tables + variables + 1 + chunk
        self.size = self.monomials * self._padded

    def lay_out(self, entries: Elements) -> bytes:
        padded = np.pad(entries, ((0, 0), (0, self._padded - self.equations)))
        forms = quadratic.from_triangle(padded, self.variables)
        strips = forms.reshape(self.variables, self.variables, self._strips, self._width)
        return b"".join(
            strips[row, max(row, end - self._group) : end].transpose(1, 0, 2).tobytes()
            for end in reversed(range(self.variables, 0, -self._group))
            for row in range(end)
        )

    def choices(self) -> Macros:
        return {**super().choices(), "PUBLIC_MAP_GROUP": self._group}


def dense_map(
    variables: int, equations: int, plan: Plan, ram_beside: int, other_ram: int = 0
) -> PublicMap:
    """In flash if the key fits there, and else streamed.

    `ram_beside` is all that the verifier needs besides the map. `other_ram` is its part that
    shortens a stream's groups, and so belongs to the layout."""
    free = plan.chip.sram - ram_beside - plan.message_bytes * plan.options.hardened
    stored = LinkedMap(variables, equations, free, plan.options.compact)
    if stored.size <= plan.room.key_flash:
        return stored
    if (plan.options.layout_of or plan.chip).family == "mega":
        other_ram += _MORE_RAM_ON_ATMEGA
    return StreamedMap(variables, equations, plan.room, other_ram)
