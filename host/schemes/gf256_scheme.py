"""What UOV, 0/1-UOV, Rainbow, enTTS and MQ-Sign have in common.

Each has a quadratic public map over GF(256), and signs by trying one vinegar after another. A
secret key is a seed followed by its stored parts; the other parts are drawn from the seed.
"""

import hashlib
import itertools
import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mqavr.errors import InputError
from mqavr.gf import Elements, elements
from mqavr.schemes import quadratic, seeds
from mqavr.schemes.base import (
    SEED_BYTES,
    Message,
    Progress,
    Scheme,
    no_progress,
)
from mqavr.schemes.hashes import MessageHash

Coefficients = dict[str, Elements]


@dataclass(frozen=True)
class Part:
    """One array of a secret key's coefficients."""

    name: str
    shape: tuple[int, ...]
    stream: int | None = None
    """The stream of the seed that it is drawn from; None if it is stored."""
    nonzero: bool = False
    """Key generation draws no zeros for it, if it is stored."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Gf256Scheme(Scheme):
    """`variables` are those of a signature. An `affine` public map has linear and constant terms,
    and so one more variable, which stands for 1."""

    def __init__(
        self,
        name: str,
        variables: int,
        vinegar: int,
        message_hash: type[MessageHash],
        parts: Sequence[Part],
        affine: bool = False,
    ) -> None:
        self.name = name
        self.variables = variables
        self.vinegar = vinegar
        self.equations = variables - vinegar
        self.map_variables = variables + affine
        self.hash = message_hash(name, self.equations)
        self.parts = parts
        self.secret_bytes = SEED_BYTES + self._stream_bytes(None)
        self.public_bytes = quadratic.monomial_count(self.map_variables) * self.equations
        self.signature_bytes = variables + self.salt_bytes
        self.drawn_bytes = sum(part.size for part in parts if part.stream is not None)

    @abstractmethod
    def public_forms(self, key: Coefficients) -> Elements:
        """The public map, as an array [variable, variable, equation]."""

    @abstractmethod
    def preimage(self, key: Coefficients, vinegar: Elements, digest: Elements) -> Elements | None:
        """A point that the public map takes to the digest; None if a system is singular."""

    def is_usable(self, key: Coefficients) -> bool:
        """Whether these coefficients make a key pair."""
        return True

    def coefficients(self, secret: bytes) -> Coefficients:
        """The parts of a secret key, by name."""
        key = {}
        for stream in {part.stream for part in self.parts}:
            if stream is None:
                pool = elements(secret[SEED_BYTES:])
            else:
                pool = seeds.coefficients(secret[:SEED_BYTES], stream, self._stream_bytes(stream))
            for part in (part for part in self.parts if part.stream == stream):
                key[part.name], pool = pool[: part.size].reshape(part.shape), pool[part.size :]
        return key

    def derive_secret(self, seed: bytes, progress: Progress = no_progress) -> bytes:
        drafts = (self._draft(seed, number) for number in itertools.count())
        return next(draft for draft in drafts if self.is_usable(self.coefficients(draft)))

    def secret_from_raw(self, raw: bytes) -> bytes:
        self.usable_key(raw)
        return raw

    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        return quadratic.to_triangle(self.public_forms(self.usable_key(secret))).tobytes()

    def public_entries(self, public: bytes) -> Elements:
        """A public key as `quadratic.to_triangle` gives it."""
        return elements(public).reshape(-1, self.equations)

    def sign(self, secret: bytes, message: Message, salt: bytes) -> bytes:
        key, digest = self.usable_key(secret), self.hash.digest(message, salt)
        for attempt in range(256):
            vinegar = seeds.vinegar(secret[:SEED_BYTES], attempt, salt, digest, self.vinegar)
            point = self.preimage(key, vinegar, elements(digest))
            if point is not None:
                return point.tobytes() + salt
        raise InputError(
            "256 systems in a row were singular; the key is damaged, so make a new one"
        )

    def verify(self, public: bytes, message: Message, signature: bytes) -> bool:
        if len(signature) != self.signature_bytes:
            return False
        point = signature[: self.variables].ljust(self.map_variables, b"\1")
        image = quadratic.evaluate(self.public_entries(public), elements(point))
        return image.tobytes() == self.hash.digest(message, signature[self.variables :])

    def usable_key(self, secret: bytes) -> Coefficients:
        """The parts of a secret key, which is refused if they make no key pair."""
        key = self.coefficients(secret)
        if not self.is_usable(key):
            raise InputError(
                f"this is no secret key of {self.name}, since a matrix in it is singular; "
                "restore it, or make a new one with `mqavr keygen`"
            )
        return key

    def _stream_bytes(self, stream: int | None) -> int:
        return sum(part.size for part in self.parts if part.stream == stream)

    def _draft(self, seed: bytes, number: int) -> bytes:
        def draw(label: str, length: int) -> bytes:
            return hashlib.shake_256(f"{self.name} {label} {number}\0".encode() + seed).digest(
                length
            )

        pieces = [draw("seed", SEED_BYTES)]
        for part in (part for part in self.parts if part.stream is None):
            drawn = elements(draw(part.name, 2 * part.size))
            pieces.append((drawn[np.flatnonzero(drawn)] if part.nonzero else drawn).tobytes())
            pieces[-1] = pieces[-1][: part.size]
        return b"".join(pieces)
