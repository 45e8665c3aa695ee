"""HFEv-, the trapdoor of DualModeMS: the public system is T(F(S(x))) less its last equations.

A secret key is a string of bits: the inverses of S and T, row by row, then the coefficients of

    F(X, v) = X^D + sum of a_ij X^(2^i + 2^j) + sum of b_i(v) X^(2^i) + c(v)

in this order: each a_ij with j < i; each affine b_i, constant first; the constant of the
quadratic c, then for each v_i its own coefficient and those of v_i v_j with j < i.
"""

import ctypes
import hashlib
import itertools
import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from mqavr.errors import InputError
from mqavr.schemes.dualmodems import native
from mqavr.schemes.dualmodems.bit_matrix import (
    Bits,
    Packed,
    inverse,
    pack_rows,
    packed_product,
    product,
    split,
    to_bits,
    to_bytes,
)

_ATTEMPTS = 256
"""Each succeeds with probability 1 - 1/e."""
_DAMAGED = "the secret key is damaged; restore it from a copy or make a new one"


@dataclass(frozen=True)
class Hfev:
    """One size of HFEv-."""

    modulus: tuple[int, ...]
    """The exponents of the field's modulus, highest first."""
    degree: int
    """D, one more than a power of two."""
    minus: int
    vinegar: int

    @property
    def field_bits(self) -> int:
        return self.modulus[0]

    @property
    def variables(self) -> int:
        return self.field_bits + self.vinegar

    @property
    def equations(self) -> int:
        return self.field_bits - self.minus

    @property
    def secret_bytes(self) -> int:
        return math.ceil(sum(map(math.prod, self._secret_shapes)) / 8)

    def derive_secret(self, seed: bytes) -> bytes:
        draws = (
            hashlib.shake_256(seed + count.to_bytes(4, "little")) for count in itertools.count()
        )

        def draw(shape: tuple[int, int]) -> Bits:
            return split(to_bits(next(draws).digest(math.prod(shape) // 8 + 1)), shape)[0]

        def draw_invertible(shape: tuple[int, int]) -> Bits:
            while inverse(matrix := draw(shape)) is None:
                pass
            return matrix

        s_shape, t_shape, central_shape = self._secret_shapes
        parts = (draw_invertible(s_shape), draw_invertible(t_shape), draw(central_shape))
        return to_bytes(np.concatenate(parts, axis=None))

    def derive_system(self, secret: bytes) -> bytes:
        """The public system, interpolated from its values at all points of weight 0, 1 and 2."""
        s_inverse, t_inverse, central = split(to_bits(secret), *self._secret_shapes)
        s, t = inverse(s_inverse), inverse(t_inverse)
        if s is None or t is None:
            raise InputError(_DAMAGED)
        key = self._elements(central)
        constant = self._evaluate(key, np.zeros_like(s[:1]))
        linear = self._evaluate(key, s) ^ constant
        terms = [constant]
        for i, row in enumerate(s):
            pairs = self._evaluate(key, row ^ s[i + 1 :])
            terms += [linear[i : i + 1], pairs ^ linear[i] ^ linear[i + 1 :] ^ constant]
        return packed_product(np.concatenate(terms), t[:, : self.equations]).tobytes()

    def preimages(self, secret: bytes, challenges: Sequence[bytes]) -> Bits:
        """A point for each challenge, at which the public system takes that value."""
        s_inverse, t_inverse, central = split(to_bits(secret), *self._secret_shapes)
        key, solve = self._elements(central), self._module().hfev_solve
        solve.restype = ctypes.c_bool

        def preimage(challenge: bytes) -> Bits:
            for attempt in range(_ATTEMPTS):
                coins = hashlib.shake_256(secret + challenge + bytes([attempt]))
                dropped, vinegar, splitter = split(
                    to_bits(coins.digest(self.variables)),
                    *((1, width) for width in (self.minus, self.vinegar, self.field_bits)),
                )
                image = product(np.append(to_bits(challenge), dropped)[None], t_inverse)
                root = np.empty_like(key[0])
                if solve(
                    root.ctypes,
                    key.ctypes,
                    ctypes.c_uint64(int.from_bytes(to_bytes(vinegar), "little")),
                    self._elements(image).ctypes,
                    self._elements(splitter).ctypes,
                ):
                    solution = np.append(to_bits(root.tobytes())[: self.field_bits], vinegar)
                    return product(solution, s_inverse)
            raise InputError(_DAMAGED)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.array(list(pool.map(preimage, challenges)))

    @property
    def _log_degree(self) -> int:
        return self.degree.bit_length() - 1

    @property
    def _secret_shapes(self) -> tuple[tuple[int, int], ...]:
        quadratic = math.comb(self._log_degree, 2)
        linear = (self._log_degree + 1) * (self.vinegar + 1)
        constant = 1 + math.comb(self.vinegar + 1, 2)
        return (
            (self.variables, self.variables),
            (self.field_bits, self.field_bits),
            (quadratic + linear + constant, self.field_bits),
        )

    def _module(self) -> ctypes.CDLL:
        defines = (f"LOG_DEGREE={self._log_degree}", f"VINEGAR={self.vinegar}")
        return native.load("hfev.c", self.modulus, *defines)

    def _elements(self, rows: Bits) -> Packed:
        """Field elements as binary_field.h holds them."""
        return pack_rows(rows, 8 * (self.field_bits // 64 + 1))

    def _evaluate(self, key: Packed, points: Bits) -> Packed:
        values = self._elements(points[:, : self.field_bits])
        vinegars = pack_rows(points[:, self.field_bits :], 8)
        self._module().hfev_evaluate(values.ctypes, key.ctypes, vinegars.ctypes, len(points))
        return values
