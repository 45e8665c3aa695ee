"""Public keys as the files in firmware/c/public_map evaluate them."""

from abc import ABC, abstractmethod

import numpy as np

from mqavr.gf import Elements
from mqavr.schemes import quadratic
from mqavr.schemes.base import KEY_REGION_BYTES, Firmware

_LINKED_STRIP = 22
_SLICED_STRIP = 16
_TABLE_STRIP = 23
_FREE_RAM_BYTES = 5950
"""What the serial application leaves for vectors, product tables and one chunk of the stream."""


class PublicMap(ABC):
    """Quadratic forms in `variables` variables, one for each equation."""

    size: int
    """Bytes of the layout."""

    def __init__(self, variables: int, equations: int) -> None:
        self.variables = variables
        self.equations = equations
        self.monomials = quadratic.monomial_count(variables)

    @abstractmethod
    def lay_out(self, entries: Elements) -> bytes:
        """Arrange a map that is given as `quadratic.to_triangle` gives it."""

    @abstractmethod
    def firmware(self) -> Firmware: ...

    def _sizes(self, sum_bytes: int, scratch_bytes: int) -> Firmware:
        defines = {
            "PUBLIC_MAP_VARIABLES": self.variables,
            "PUBLIC_MAP_EQUATIONS": self.equations,
            "PUBLIC_MAP_SUM_BYTES": sum_bytes,
            "PUBLIC_MAP_SCRATCH_BYTES": scratch_bytes,
        }
        return Firmware(defines=defines)


class LinkedStrips:
    """Entries in flash for public_map/linked_sum.h: strips of equations, with whole groups of
    eight bit-sliced."""

    def __init__(self, equations: int) -> None:
        count = -(-equations // _LINKED_STRIP)
        last_if_sliced = equations - (count - 1) * _SLICED_STRIP
        width = _SLICED_STRIP if last_if_sliced <= _LINKED_STRIP else _LINKED_STRIP
        self._widths = [width] * (count - 1) + [equations - (count - 1) * width]

    def lay_out(self, entries: Elements) -> bytes:
        strips = np.split(entries, np.cumsum(self._widths[:-1], dtype=int), axis=1)
        return b"".join(slice_strip(strip) for strip in strips)

    def firmware(self) -> Firmware:
        return Firmware(
            kernels=("mqavr_gf_link_row_publicinputs", "mqavr_gf_sum_linked_publicinputs"),
            defines={
                "PUBLIC_MAP_STRIPS": len(self._widths),
                "PUBLIC_MAP_WIDTH": self._widths[0],
                "PUBLIC_MAP_LAST_WIDTH": self._widths[-1],
                "GF_SUM_WIDTHS": sum(1 << width for width in set(self._widths)),
            },
        )


class LinkedMap(PublicMap):
    """In flash, with an entry for every monomial."""

    def __init__(self, variables: int, equations: int) -> None:
        super().__init__(variables, equations)
        self.size = self.monomials * equations
        self._strips = LinkedStrips(equations)

    def lay_out(self, entries: Elements) -> bytes:
        return self._strips.lay_out(entries)

    def firmware(self) -> Firmware:
        sizes = self._sizes(self.equations, 2 * self.monomials - (self.variables - 1))
        return sizes + self._strips.firmware() + Firmware(sources=("core/public_map/linked.c",))


class StreamedMap(PublicMap):
    """Over the wire: by group of columns, then row, strip of equations, and column."""

    def __init__(self, variables: int, equations: int, other_ram: int = 0) -> None:
        super().__init__(variables, equations)
        self._strips = -(-equations // _TABLE_STRIP)
        self._width = -(-equations // self._strips)
        self._padded = self._strips * self._width
        room = _FREE_RAM_BYTES - other_ram - 2 * (variables + self._padded)
        self._group = room // (256 + self._padded)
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

    def firmware(self) -> Firmware:
        return self._sizes(self._padded, 256 * self._group + 255) + Firmware(
            sources=("core/public_map/streamed.c",),
            kernels=("mqavr_gf_span_table", "mqavr_gf_madd_tables_publicinputs"),
            defines={
                "PUBLIC_MAP_GROUP": self._group,
                "GF_TABLE_STRIPS": self._strips,
                "GF_TABLE_WIDTH": self._width,
                "MQAVR_CHUNK_BYTES": self._group * self._padded,
            },
        )


def dense_map(variables: int, equations: int, other_ram: int = 0) -> PublicMap:
    """In flash if it fits, and else streamed."""
    stored = LinkedMap(variables, equations)
    fits = stored.size <= KEY_REGION_BYTES
    return stored if fits else StreamedMap(variables, equations, other_ram)


def slice_strip(strip: Elements) -> bytes:
    """A strip as mqavr_gf_sum_linked_publicinputs reads it."""
    sliced = strip.shape[1] // 8 * 8
    bits = np.unpackbits(strip[:, None, :sliced], axis=1, bitorder="little")
    planes = np.packbits(bits, axis=2, bitorder="little").reshape(len(strip), sliced)
    return np.hstack([planes, strip[:, sliced:]]).tobytes()
