"""Enhanced TTS (Yang and Chen 2005), with the central map of Czypek, Heyse and Thomae (2012)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mqavr.gf import GF256, Elements, identity, zeros
from mqavr.schemes import quadratic, seeds
from mqavr.schemes.base import regular_share
from mqavr.schemes.gf256_scheme import Coefficients, Gf256Scheme, Part
from mqavr.schemes.hashes import MessageHash


class Term(NamedTuple):
    """A coefficient times u[known] times u[other], in the equation whose linear term is u[own]."""

    own: int
    known: int
    other: int


class EnTts(Gf256Scheme):
    """The key holds the maps that signing applies: "targets" first, "variables" last."""

    def __init__(self, name: str, ell: int, message_hash: type[MessageHash], seeded: bool) -> None:
        self.ell = ell
        self.seeded = seeded
        variables, equations = 6 * ell - 2, 4 * ell
        stream = seeds.CENTRAL if seeded else None
        parts = [
            Part("targets", (equations * (equations - seeded),), stream),
            Part("central", (8 * ell**2 - 6 * ell - 3,), stream),
            Part("variables", (variables * (variables - seeded),), stream),
        ]
        super().__init__(name, variables, 2 * ell - 2, message_hash, parts, affine=True)
        # Two systems can be singular; between them, the unknowns have the coefficient 1.
        self.attempt_success = regular_share(256, 2 * ell - 1) ** 2

    @cached_property
    def term_groups(self) -> list[list[Term]]:
        """The terms in the order of their coefficients, grouped by the step that uses them."""
        ell, layer = self.ell, 2 * self.ell - 1
        first, last = range(2 * ell - 2, 4 * ell - 3), range(4 * ell - 1, 6 * ell - 2)
        first_layer = [
            Term(i, j, first[(i + j + 1) % layer]) for i in first for j in range(1, 2 * ell - 2)
        ]
        middle = [
            [Term(i, i + j - 4 * ell + 3, i - j - 2 * ell) for j in range(1, ell - 1)]
            + [Term(i, i + j - 3 * ell + 3, i - j + ell - 2) for j in range(ell - 1, 2 * ell - 2)]
            for i in (4 * ell - 3, 4 * ell - 2)
        ]

        def partner(i: int, j: int) -> int:
            return 2 * (i - j) - i % 2 if j < i else 0 if j == i else 4 * ell - 1 + i - j

        return [
            sorted(first_layer, key=lambda term: (term.other, term.own)),
            *middle,
            [Term(i, i - 2 * ell + 1, i - 2 * ell - 1) for i in last],
            [Term(i, partner(i, j), j) for j in last for i in last],
        ]

    def is_usable(self, key: Coefficients) -> bool:
        return self.seeded or all(GF256.invert(matrix) is not None for matrix in self.maps(key))

    def public_forms(self, key: Coefficients) -> Elements:
        to_digests, to_variables = (GF256.invert(matrix) for matrix in self.maps(key))
        assert to_digests is not None and to_variables is not None
        homogeneous = identity(self.variables + 1)
        homogeneous[:-1, :-1] = to_variables
        return GF256.matmul(quadratic.substitute(self._central(key), homogeneous), to_digests)

    def preimage(self, key: Coefficients, vinegar: Elements, digest: Elements) -> Elements | None:
        from_digests, from_variables = self.maps(key)
        forms, images = self._central(key), GF256.matmul(digest, from_digests)
        point = zeros(self.variables + 1)
        point[: self.vinegar], point[-1] = vinegar, 1
        start = self.vinegar
        for size in (2 * self.ell - 1, 1, 1, 2 * self.ell - 1):
            unknowns = slice(start, start + size)
            equations = slice(start - self.vinegar, start - self.vinegar + size)
            own = forms[:, :, equations]
            constant = GF256.matmul(point, GF256.matmul(point, own))
            system = GF256.matmul(point, (own ^ own.transpose(1, 0, 2))[:, unknowns])
            solution = GF256.solve(system.T, images[equations] ^ constant)
            if solution is None:
                return None
            point[unknowns] = solution
            start += size
        return GF256.matmul(point[:-1], from_variables)

    def _central(self, key: Coefficients) -> Elements:
        """As forms in one more variable, which stands for 1."""
        forms = zeros(self.variables + 1, self.variables + 1, self.equations)
        own, known, other = np.array([term for group in self.term_groups for term in group]).T
        np.bitwise_xor.at(forms, (known, other, own - self.vinegar), key["central"])
        forms[self.vinegar : -1, -1] = identity(self.equations)
        return forms

    def maps(self, key: Coefficients) -> tuple[Elements, Elements]:
        """The linear maps that signing applies to the digest, and to the solution."""
        shape = _invertible_matrix if self.seeded else lambda flat, size: flat.reshape(size, size)
        return shape(key["targets"], self.equations), shape(key["variables"], self.variables)


def _invertible_matrix(flat: Elements, size: int) -> Elements:
    """The product of a lower and an upper triangle, each with ones on its diagonal."""
    lower, upper = identity(size), identity(size)
    lower[np.tril_indices(size, -1)], upper[np.triu_indices(size, 1)] = np.split(flat, 2)
    return GF256.matmul(lower, upper)
