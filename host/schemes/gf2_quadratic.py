"""Systems of quadratic equations over GF(2), in the order in which the device streams them.

A system is a sequence of vectors with one bit for each equation: the constant terms, then the
coefficients of x[i] * x[j] for i <= j, row by row. The diagonal holds the linear terms.
"""

import numpy as np
from numpy.typing import NDArray


def system_bytes(variables: int, equations: int) -> int:
    """The length of a system; `equations` is a multiple of 8."""
    return (1 + variables * (variables + 1) // 2) * (equations // 8)


def pack_system(constant: NDArray[np.uint8], square: NDArray[np.uint8]) -> bytes:
    """The system constant + sum of square[i, j] * x[i] * x[j] over all i and j."""
    rows, columns = np.triu_indices(len(square))
    vectors = square[rows, columns]
    mixed = rows != columns
    vectors[mixed] ^= square[columns[mixed], rows[mixed]]
    return constant.tobytes() + vectors.tobytes()


def evaluate(system: bytes, point_bits: NDArray[np.uint8]) -> bytes:
    """The value of every equation at a point that is given as one 0 or 1 for each variable."""
    rows, columns = np.triu_indices(len(point_bits))
    monomials = np.concatenate(([1], point_bits[rows] & point_bits[columns]))
    vectors = np.frombuffer(system, np.uint8).reshape(len(monomials), -1)
    return bytes(np.bitwise_xor.reduce(vectors[monomials == 1]))
