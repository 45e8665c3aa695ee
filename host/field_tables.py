"""The field tables of the firmware, and the log code that they define.

The code of 0 is 0; the code of 3^c is c, from 1 to 255.
"""

import numpy as np

from mqavr.gf import GF256, Elements, zeros


def _powers_of_three(count: int) -> Elements:
    powers = zeros(count)
    power = 1
    for exponent in range(1, count):
        power = powers[exponent] = GF256.products[power, 3]
    return powers


def _subfield() -> Elements:
    """The image in GF(256) of each element of GF(16), under an embedding."""
    squares = np.diagonal(GF256.products)
    root = int(np.flatnonzero(squares[squares] ^ np.arange(256) == 1)[0])
    basis = np.array([1, root, squares[root], GF256.products[squares[root], root]], dtype=np.uint8)
    return GF256.matmul((np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.uint8), basis)


def _pairs() -> Elements:
    """The element a + 3·b of GF(256) for each byte with the elements a and b of GF(16)."""
    embedded = _subfield()
    # 3 lies outside the subfield, so no two bytes give the same element.
    pairs: Elements = (GF256.products[3, embedded][:, None] ^ embedded).ravel()
    return pairs


VALUE_OF_CODE = _powers_of_three(256)
CODE_OF_VALUE: Elements = np.argsort(VALUE_OF_CODE).astype(np.uint8)
GF16_PAIRS = _pairs()
