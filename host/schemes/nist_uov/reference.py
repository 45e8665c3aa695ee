"""UOV as submitted to NIST, in plain mathematics.

A matrix is an array [row, column, equation]; a triangular one has zeros below the diagonal.
"""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mqavr.errors import InputError
from mqavr.gf import Elements, Field, zeros
from mqavr.schemes.base import Message, Progress, no_progress

if TYPE_CHECKING:
    from _hashlib import HASHXOF

PUBLIC_SEED_BYTES = 16
SALT_BYTES = 16


@dataclass(frozen=True)
class Uov:
    """The algorithms for n variables and m equations, of which v = n - m are vinegar."""

    field: Field
    n: int
    m: int

    @property
    def v(self) -> int:
        return self.n - self.m

    def bytes_of(self, elements: int) -> int:
        return elements * self.field.bits // 8

    @property
    def entry_bytes(self) -> int:
        """A matrix entry has one element for each equation."""
        return self.bytes_of(self.m)

    @property
    def oil_bytes(self) -> int:
        return self.bytes_of(self.v * self.m)

    @property
    def p1_bytes(self) -> int:
        return self.v * (self.v + 1) // 2 * self.entry_bytes

    @property
    def p2_bytes(self) -> int:
        return self.v * self.m * self.entry_bytes

    @property
    def p3_bytes(self) -> int:
        return self.m * (self.m + 1) // 2 * self.entry_bytes

    def expand_seed(self, seed: bytes) -> tuple[bytes, Elements]:
        """The public seed, and the m oil vectors of v elements each."""
        stream = hashlib.shake_256(seed).digest(PUBLIC_SEED_BYTES + self.oil_bytes)
        oil = self.field.unpack(stream[PUBLIC_SEED_BYTES:]).reshape(self.m, self.v)
        return stream[:PUBLIC_SEED_BYTES], oil

    def public_stream(self, public_seed: bytes) -> bytes:
        """P1 and then P2."""
        cipher = Cipher(algorithms.AES(public_seed), modes.CTR(bytes(16)))
        return cipher.encryptor().update(bytes(self.p1_bytes + self.p2_bytes))

    def public_matrices(self, public_seed: bytes) -> tuple[Elements, Elements]:
        return self.matrices(self.public_stream(public_seed))

    def expand_public(self, public: bytes) -> bytes:
        """P1, P2 and P3, from either form of a public key."""
        if len(public) > PUBLIC_SEED_BYTES + self.p3_bytes:
            return public
        return self.public_stream(public[:PUBLIC_SEED_BYTES]) + public[PUBLIC_SEED_BYTES:]

    def matrices(self, stream: bytes) -> tuple[Elements, Elements]:
        p2 = self.field.unpack(stream[self.p1_bytes :]).reshape(self.v, self.m, self.m)
        return self.triangular(stream[: self.p1_bytes], self.v), p2

    def triangular(self, data: bytes, size: int) -> Elements:
        matrix = zeros(size, size, self.m)
        matrix[np.triu_indices(size)] = self.field.unpack(data).reshape(-1, self.m)
        return matrix

    def public_key(self, seed: bytes, progress: Progress = no_progress) -> bytes:
        """The compact form: the public seed and P3."""
        public_seed, oil = self.expand_seed(seed)
        p1, p2 = self.public_matrices(public_seed)
        p2 = p2.copy()
        for row in range(self.v):
            p2[row] ^= self.field.matmul(oil[:, row:], p1[row, row:])
            progress(row + 1, self.v)
        square = self.field.matmul(oil, p2)
        folded = square ^ square.transpose(1, 0, 2)
        folded[np.diag_indices(self.m)] = square[np.diag_indices(self.m)]
        return public_seed + self.field.pack(folded[np.triu_indices(self.m)])

    def s_matrix(self, seed: bytes) -> Elements:
        """S = (P1 + P1ᵀ)·O + P2."""
        public_seed, oil = self.expand_seed(seed)
        p1, p2 = self.public_matrices(public_seed)
        return p2 ^ self.field.matmul(oil, p1 ^ p1.transpose(1, 0, 2)).transpose(1, 0, 2)

    def sign(self, seed: bytes, message: Message, salt: bytes) -> bytes:
        public_seed, oil = self.expand_seed(seed)
        p1, p2 = self.public_matrices(public_seed)
        symmetric = p1 ^ p1.transpose(1, 0, 2)
        matmul = self.field.matmul
        state = _absorb(message, salt)
        digest = self._squeeze(state, self.m)
        state.update(seed)
        for attempt in range(256):
            keyed = state.copy()
            keyed.update(bytes([attempt]))
            vinegar = self._squeeze(keyed, self.v)
            columns = matmul(vinegar, p2) ^ matmul(oil, matmul(vinegar, symmetric))
            solution = self.field.solve(columns.T, digest ^ matmul(vinegar, matmul(vinegar, p1)))
            if solution is not None:
                values = np.concatenate([vinegar ^ matmul(solution, oil), solution])
                return self.field.pack(values) + salt
        raise InputError("256 systems in a row were singular; make a new key")

    def verify(self, public: bytes, message: Message, signature: bytes) -> bool:
        if len(signature) != self.bytes_of(self.n) + SALT_BYTES:
            return False
        image = self.image(public, self.field.unpack(signature[:-SALT_BYTES]))
        return np.array_equal(image, self.digest(message, signature[-SALT_BYTES:]))

    def image(self, public: bytes, point: Elements) -> Elements:
        """The public map at a point."""
        expanded = self.expand_public(public)
        p1, p2 = self.matrices(expanded[: -self.p3_bytes])
        p3 = self.triangular(expanded[-self.p3_bytes :], self.m)
        head, tail = np.split(point, [self.v])
        matmul = self.field.matmul
        return matmul(head, matmul(head, p1)) ^ matmul(tail, matmul(head, p2) ^ matmul(tail, p3))

    def digest(self, message: Message, salt: bytes) -> Elements:
        """The specification's t: the value that the public map must take at a signature."""
        return self._squeeze(_absorb(message, salt), self.m)

    def _squeeze(self, state: "HASHXOF", count: int) -> Elements:
        return self.field.unpack(state.digest(self.bytes_of(count)))


def _absorb(message: Message, salt: bytes) -> "HASHXOF":
    state = hashlib.shake_256()
    for piece in message:
        state.update(piece)
    state.update(salt)
    return state
