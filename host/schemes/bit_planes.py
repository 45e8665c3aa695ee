"""Rows of field elements as bit planes, the form in which the kernels apply Horner's rule."""

import numpy as np

from mqavr.gf import Elements, elements


def slice_strip(strip: Elements) -> bytes:
    """In each row, the whole groups of eight elements become planes; the rest stay bytes."""
    sliced = strip.shape[1] // 8 * 8
    bits = np.unpackbits(strip[:, None, :sliced], axis=1, bitorder="little")
    planes = np.packbits(bits, axis=2, bitorder="little").reshape(len(strip), sliced)
    return np.hstack([planes, strip[:, sliced:]]).tobytes()


def unslice_strip(data: bytes, rows: int) -> Elements:
    """The reverse of `slice_strip`."""
    strip = elements(data).reshape(rows, -1)
    groups = strip.shape[1] // 8
    planes = strip[:, : 8 * groups].reshape(rows, 8, groups)
    bits = np.unpackbits(planes, axis=2, bitorder="little")
    return np.hstack([np.packbits(bits, axis=1, bitorder="little")[:, 0], strip[:, 8 * groups :]])
