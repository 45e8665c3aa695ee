"""MQQ-SIG (Gligoroski et al. 2011): half of a bijection that is built from a quasigroup."""

import hashlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mqavr.errors import InputError
from mqavr.schemes import gf2_quadratic
from mqavr.schemes import mqq_algebra as algebra
from mqavr.schemes.base import (
    Message,
    Progress,
    Scheme,
    no_progress,
)
from mqavr.schemes.mqq_algebra import QUASIGROUP_BYTES, Array


@dataclass(frozen=True)
class Trapdoor:
    """The bijection y = S P'(S x + v), on vectors that are packed into the rows of an array."""

    products: Array
    unmixing: Array
    offset: Array

    @classmethod
    def parse(cls, secret: bytes) -> "Trapdoor":
        """Read a secret key, and refuse one that does not describe a bijection."""
        key = np.frombuffer(secret, np.uint8)
        first, second = key[QUASIGROUP_BYTES:].reshape(2, -1)
        if any((np.sort(each) != np.arange(len(each))).any() for each in (first, second)):
            raise _damaged("its permutations are not permutations")
        trapdoor = cls(
            algebra.multiplication_table(key[:QUASIGROUP_BYTES].reshape(9, 9)),
            algebra.unmixing_matrix(first, second),
            algebra.affine_offset(second),
        )
        if not algebra.is_latin_square(trapdoor.products):
            raise _damaged("its first 81 bytes are not a quasigroup")
        if algebra.rank(trapdoor.unmixing) < len(first):
            raise _damaged("its linear map is singular")
        return trapdoor

    def forward(self, points: Array) -> Array:
        """The image of each point."""
        mixing = algebra.invert(self.unmixing)
        x = algebra.transform(mixing, points) ^ self.offset
        y = x.copy()
        y[:, 1::2] = self.products[x[:, 1::2], x[:, :-1:2]]
        y[:, 2::2] = self.products[x[:, 1:-1:2], x[:, 2::2]]
        return algebra.transform(mixing, y)

    def inverse(self, images: Array) -> Array:
        """The point behind each image: a chain of alternating right and left divisions."""
        vectors = algebra.transform(self.unmixing, images)
        for x in vectors:
            for i in range(1, len(x)):
                candidates = self.products[:, x[i - 1]] if i % 2 else self.products[x[i - 1]]
                x[i] = (candidates == x[i]).argmax()
        return algebra.transform(self.unmixing, vectors ^ self.offset)


def _damaged(reason: str) -> InputError:
    return InputError(f"this is not an MQQ-SIG secret key: {reason}; restore it or make a new one")


def _draws(seed: bytes, label: str, length: int) -> Iterator[bytes]:
    """Independent random strings, one for each attempt at a part of the key."""
    for attempt in itertools.count():
        yield hashlib.shake_256(f"{label}\0{attempt}\0".encode() + seed).digest(length)


def _draw_quasigroup(seed: bytes, name: str) -> bytes:
    squares = (
        np.unpackbits(np.frombuffer(draw, np.uint8)).reshape(8, 8)
        for draw in _draws(seed, f"{name} matrix", 8)
    )
    nonsingular = (square for square in squares if algebra.rank(square) == 8)
    candidates = (
        algebra.triangular_quasigroup(next(nonsingular), next(nonsingular), next(nonsingular), draw)
        for draw in _draws(seed, f"{name} quasigroup", algebra.QUASIGROUP_DRAW_BYTES)
    )
    return next(filter(algebra.has_high_ranks, candidates)).tobytes()


def _draw_permutations(seed: bytes, name: str, size: int) -> bytes:
    pairs = (
        np.frombuffer(draw, "<u8").reshape(2, size).argsort(kind="stable").astype(np.uint8)
        for draw in _draws(seed, f"{name} permutations", 2 * size * 8)
    )
    usable = (pair for pair in pairs if algebra.rank(algebra.unmixing_matrix(*pair)) == size)
    return next(usable).tobytes()


def _sha256(message: Message) -> bytes:
    digest = hashlib.sha256()
    for piece in message:
        digest.update(piece)
    return digest.digest()


def _cbc_mac(key: bytes, blocks: bytes) -> bytes:
    return Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor().update(blocks)[-16:]


class MqqSig(Scheme):
    """MQQ-SIG in n variables. A signature is two preimages, one for each half of the digest."""

    salt_bytes = 0

    def __init__(self, name: str, n: int) -> None:
        self.name = name
        self.n = n
        self.secret_bytes = QUASIGROUP_BYTES + 2 * n
        self.public_bytes = gf2_quadratic.system_bytes(n, n // 2)
        self.signature_bytes = 2 * n // 8
        self._half_bytes = n // 16

    def derive_secret(self, seed: bytes, progress: Progress = no_progress) -> bytes:
        return _draw_quasigroup(seed, self.name) + _draw_permutations(seed, self.name, self.n)

    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        # A quadratic map is fixed by its values at the points with at most two bits set.
        units = np.packbits(np.eye(self.n, dtype=np.uint8), axis=1, bitorder="little")
        rows, columns = np.triu_indices(self.n)
        points = np.vstack([np.zeros_like(units[:1]), units[rows] | units[columns]])
        values = Trapdoor.parse(secret).forward(points)[:, self._half_bytes :]
        constant, terms = values[0], values[1:] ^ values[0]
        mixed = rows != columns
        linear = terms[~mixed]
        terms[mixed] ^= linear[rows[mixed]] ^ linear[columns[mixed]]
        return bytes(constant) + bytes(terms)

    def sign(self, secret: bytes, message: Message, salt: bytes) -> bytes:
        trapdoor = Trapdoor.parse(secret)
        digest = _sha256(message)
        seed, half = self.filler_seed(secret), self._half_bytes
        images = b"".join(
            _cbc_mac(seed[16 * i : 16 * i + 16], digest)[:half] + digest[half * i : half * (i + 1)]
            for i in range(2)
        )
        return trapdoor.inverse(np.frombuffer(images, np.uint8).reshape(2, -1)).tobytes()

    def verify(self, public: bytes, message: Message, signature: bytes) -> bool:
        if len(signature) != self.signature_bytes:
            return False
        points = np.unpackbits(np.frombuffer(signature, np.uint8), bitorder="little").reshape(2, -1)
        values = b"".join(gf2_quadratic.evaluate(public, point) for point in points)
        return values == _sha256(message)[: self.n // 8]

    def secret_from_raw(self, raw: bytes) -> bytes:
        Trapdoor.parse(raw)
        return raw

    def filler_seed(self, secret: bytes) -> bytes:
        """Two AES keys for the secret half of each image, which the paper draws at random."""
        return hashlib.sha256(f"{self.name} filler\0".encode() + secret).digest()
