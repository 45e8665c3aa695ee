"""The transform of Szepieniec, Beullens and Preneel (2017): a small key for any trapdoor.

The public key commits to a Reed-Solomon encoding of the trapdoor's system. A signature holds
inner signatures, a few random combinations of the equations, which those signatures must satisfy,
and random columns of the encoding, which show that the combinations are genuine.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from mqavr.errors import InputError
from mqavr.schemes.base import Progress
from mqavr.schemes.dualmodems.bit_matrix import (
    Bits,
    Packed,
    pack_rows,
    packed_product,
    product,
    split,
    to_bits,
    to_bytes,
)
from mqavr.schemes.dualmodems.merkle import Forest
from mqavr.schemes.dualmodems.reed_solomon import Code

_SHAKE_RATE = 136
_CHALLENGES, _MIX, _POSITIONS = b"\1", b"\2", b"\3"
_POSITION_BYTES = 3


class Trapdoor(Protocol):
    """Quadratic equations over GF(2), as gf2_quadratic orders them, that a secret can solve."""

    @property
    def variables(self) -> int: ...
    @property
    def equations(self) -> int: ...
    @property
    def secret_bytes(self) -> int: ...
    def derive_secret(self, seed: bytes) -> bytes: ...
    def derive_system(self, secret: bytes) -> bytes: ...
    def preimages(self, secret: bytes, challenges: Sequence[bytes]) -> Bits: ...


class Parts(NamedTuple):
    """A signature is these matrices, row by row, with no padding between them."""

    points: Bits
    combined: Bits
    openings: Bits
    """Each row is a column of the code, then its Merkle path."""


@dataclass(frozen=True)
class Transform:
    """Signs digests. Digests and tree nodes have as many bits as the trapdoor has equations."""

    trapdoor: Trapdoor
    code: Code
    signatures: int
    combinations: int
    openings: int
    roots: int

    @property
    def digest_bytes(self) -> int:
        return self.trapdoor.equations // 8

    @property
    def monomials(self) -> int:
        return 1 + math.comb(self.trapdoor.variables + 1, 2)

    @property
    def column_bytes(self) -> int:
        return self.code.symbol_bits * self.digest_bytes

    @property
    def forest(self) -> Forest:
        return Forest(2**self.code.length_bits, self.roots, self.digest_bytes)

    @property
    def shapes(self) -> tuple[tuple[int, int], ...]:
        """The shapes of a signature's `Parts`."""
        return (
            (self.signatures, self.trapdoor.variables),
            (self.combinations, self.monomials),
            (self.openings, 8 * (self.column_bytes + self.forest.height * self.digest_bytes)),
        )

    @property
    def secret_bytes(self) -> int:
        """The trapdoor's secret, its system, and the trees below their roots."""
        system_bytes = self.monomials * self.digest_bytes
        return self.trapdoor.secret_bytes + system_bytes + self.forest.stored_bytes

    @property
    def signature_bytes(self) -> int:
        return math.ceil(sum(map(math.prod, self.shapes)) / 8)

    @property
    def stream_parts(self) -> tuple[int, int, int, int]:
        """The lengths of the four parts of `stream`."""
        points, _, openings = map(math.prod, self.shapes)
        combined = self.combinations * math.ceil(self.monomials / 8)
        return self.openings * _POSITION_BYTES, points // 8, combined, openings // 8

    @property
    def permutations(self) -> int:
        """How often a verification runs Keccak-f, the message's hash aside."""

        def calls(absorbed: int, squeezed: int) -> int:
            return absorbed // _SHAKE_RATE + math.ceil(squeezed / _SHAKE_RATE)

        positions, points, combined, _ = self.stream_parts
        node = self.digest_bytes
        prefix, mix = 1 + node, self.combinations * node
        opening = calls(self.column_bytes, node) + self.forest.height * calls(2 * node, node)
        return (
            calls(prefix, self.signatures * node)
            + calls(prefix + points, mix)
            + calls(prefix + mix + combined, positions)
            + self.openings * opening
        )

    def derive_secret(self, seed: bytes, progress: Progress) -> bytes:
        forest, leaves = self.forest, bytearray()
        # The levels above the leaves cost about a quarter of what the leaves do.
        work = forest.leaves * 5 // 4
        progress(0, work)
        inner_secret = self.trapdoor.derive_secret(seed)
        system = self.trapdoor.derive_system(inner_secret)
        for columns in self.code.columns(self._by_monomial(system)):
            leaves += forest.hash_each(columns.tobytes(), self.column_bytes)
            progress(len(leaves) // forest.node_bytes, work)
        trees = forest.grow(bytes(leaves))
        progress(work, work)
        return inner_secret + system + trees

    def sign(self, secret: bytes, digest: bytes) -> bytes:
        inner_secret = secret[: self.trapdoor.secret_bytes]
        system = self._by_monomial(secret[len(inner_secret) : -self.forest.stored_bytes])
        trees = secret[-self.forest.stored_bytes :]

        points = self.trapdoor.preimages(inner_secret, list(map(to_bytes, self.challenges(digest))))
        mix = self.mix(digest, points)
        mixed = packed_product(system, mix.T)
        combined = np.unpackbits(mixed, 1, self.combinations, bitorder="little").T
        openings = b"".join(
            self.code.column(system, position) + self.forest.path(trees, position)
            for position in self.positions(digest, mix, combined)
        )
        signature = to_bytes(np.concatenate((points, combined, to_bits(openings)), axis=None))
        # The secret key's three parts must agree, and nothing else checks that they do.
        if not self.verify(self.forest.top(trees), digest, signature):
            raise InputError("the secret key is damaged; restore it from a copy or make a new one")
        return signature

    def verify(self, public: bytes, digest: bytes, signature: bytes) -> bool:
        if not self.is_well_formed(signature):
            return False
        parts = self.parse(signature)
        mix = self.mix(digest, parts.points)
        expected = product(self.challenges(digest), mix.T)
        positions = self.positions(digest, mix, parts.combined)
        return np.array_equal(_evaluate(parts.combined, parts.points), expected) and all(
            self._opens(public, mix, parts.combined, position, to_bytes(opening))
            for position, opening in zip(positions, parts.openings, strict=True)
        )

    def is_well_formed(self, signature: bytes) -> bool:
        """It has the right length, and zeros in the bits that fill its last byte."""
        if len(signature) != self.signature_bytes:
            return False
        return to_bytes(np.concatenate(self.parse(signature), axis=None)) == signature

    def parse(self, signature: bytes) -> Parts:
        return Parts(*split(to_bits(signature), *self.shapes))

    def stream(self, digest: bytes, signature: bytes) -> bytes:
        """The signature in the order that dualmodems/verify_dual.c describes."""
        points, combined, openings = self.parse(signature)
        positions = self.positions(digest, self.mix(digest, points), combined)
        announced = b"".join(position.to_bytes(_POSITION_BYTES, "little") for position in positions)
        return announced + to_bytes(points.T) + pack_rows(combined).tobytes() + to_bytes(openings)

    def challenges(self, digest: bytes) -> Bits:
        """A row for each inner signature: the value that the system must take there."""
        return self._expand(_CHALLENGES + digest, self.signatures)

    def mix(self, digest: bytes, points: Bits) -> Bits:
        """The first challenge, a row for each combination: the equations that it sums."""
        return self._expand(_MIX + digest + to_bytes(points.T), self.combinations)

    def positions(self, digest: bytes, mix: Bits, combined: Bits) -> list[int]:
        """The second challenge: the columns to open."""
        transcript = _POSITIONS + digest + to_bytes(mix) + pack_rows(combined).tobytes()
        coins = hashlib.shake_256(transcript).digest(_POSITION_BYTES * self.openings)
        return [
            int.from_bytes(coins[start : start + _POSITION_BYTES], "little") % self.forest.leaves
            for start in range(0, len(coins), _POSITION_BYTES)
        ]

    def _opens(
        self, public: bytes, mix: Bits, combined: Bits, position: int, opening: bytes
    ) -> bool:
        column, path = opening[: self.column_bytes], opening[self.column_bytes :]
        planes = to_bits(column).reshape(self.code.symbol_bits, -1)
        return self.forest.holds(public, position, column, path) and np.array_equal(
            product(mix, planes.T), self.code.symbols(combined, position)
        )

    def _expand(self, transcript: bytes, rows: int) -> Bits:
        coins = hashlib.shake_256(transcript).digest(rows * self.digest_bytes)
        return to_bits(coins).reshape(rows, -1)

    def _by_monomial(self, system: bytes) -> Packed:
        return np.frombuffer(system, np.uint8).reshape(self.monomials, self.digest_bytes)


def _evaluate(equations: Bits, points: Bits) -> Bits:
    """A row for each point, with the value of each equation."""
    rows, columns = np.triu_indices(points.shape[1])
    variables = pack_rows(points.T)
    monomials = np.vstack((np.full_like(variables[0], 0xFF), variables[rows] & variables[columns]))
    values = [np.bitwise_xor.reduce(monomials[equation == 1]) for equation in equations]
    return np.unpackbits(values, 1, len(points), bitorder="little").T
