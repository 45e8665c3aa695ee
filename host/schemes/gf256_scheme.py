"""What UOV, 0/1-UOV, Rainbow, enTTS and MQ-Sign have in common.

Each has a quadratic public map over GF(256), and signs by trying one vinegar after another. A
secret key is a seed followed by its stored parts; the other parts are drawn from the seed.
"""

import hashlib
import itertools
import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mqavr.errors import InputError
from mqavr.gf import Elements, elements
from mqavr.schemes import quadratic, seeds
from mqavr.schemes.base import (
    KEY_REGION_BYTES,
    SEED_BYTES,
    DeviceSecret,
    Firmware,
    Message,
    Progress,
    Scheme,
    floor_cycles,
    no_progress,
)
from mqavr.schemes.hashes import MessageHash
from mqavr.schemes.public_map import PublicMap

Coefficients = dict[str, Elements]

_COMMON_FIRMWARE = Firmware(sources=("schemes/common/verify.c",), kernels=("mqavr_gf_to_codes",))
_SIGNING_FIRMWARE = seeds.VINEGAR_FIRMWARE + Firmware(
    kernels=("mqavr_gf_lu_factor", "mqavr_gf_lu_solve")
)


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
    """`variables` are those of a signature; the public map may add one for the constant 1."""

    def __init__(
        self,
        name: str,
        variables: int,
        vinegar: int,
        public_map: PublicMap,
        message_hash: type[MessageHash],
        parts: Sequence[Part],
    ) -> None:
        self.name = name
        self.variables = variables
        self.vinegar = vinegar
        self.equations = public_map.equations
        self.public_map = public_map
        self.hash = message_hash(name, self.equations)
        self.parts = parts
        self.secret_bytes = SEED_BYTES + self._stream_bytes(None)
        self.public_bytes = public_map.monomials * self.equations
        self.signature_bytes = variables + self.salt_bytes
        self.public_layout_bytes = public_map.size
        self.streamed_key_bytes = sum(part.size for part in parts if part.stream is not None)
        self.can_harden = not self.public_streamed

    @abstractmethod
    def public_forms(self, key: Coefficients) -> Elements:
        """The public map, as an array [variable, variable, equation]."""

    @abstractmethod
    def preimage(self, key: Coefficients, vinegar: Elements, target: Elements) -> Elements | None:
        """A point that the public map takes to the target; None if a system is singular."""

    @abstractmethod
    def secret_layout(self, key: Coefficients) -> bytes:
        """What the device needs in flash to sign."""

    @abstractmethod
    def signing_firmware(self) -> Firmware:
        """The header, and what else is the scheme's own."""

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
        self._usable_key(raw)
        return raw

    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        return quadratic.to_triangle(self.public_forms(self._usable_key(secret))).tobytes()

    def public_entries(self, public: bytes) -> Elements:
        """A public key as `quadratic.to_triangle` gives it."""
        return elements(public).reshape(-1, self.equations)

    def sign(self, secret: bytes, message: Message, salt: bytes) -> bytes:
        key, digest = self._usable_key(secret), self.hash.digest(message, salt)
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
        point = signature[: self.variables].ljust(self.public_map.variables, b"\1")
        image = quadratic.evaluate(self.public_entries(public), elements(point))
        return image.tobytes() == self.hash.digest(message, signature[self.variables :])

    def device_secret(self, secret: bytes) -> DeviceSecret:
        if self.sign_refusal:
            raise InputError(self.sign_refusal)
        return DeviceSecret(secret[:SEED_BYTES], self.secret_layout(self._usable_key(secret)))

    def device_public(self, public: bytes) -> bytes:
        return self.public_map.lay_out(self.public_entries(public))

    def firmware(self) -> Firmware:
        own = self.signing_firmware()
        verifying = _COMMON_FIRMWARE + self.public_map.firmware() + self.hash.firmware()
        if self.sign_refusal:
            return verifying + Firmware(own.header)
        if self.streamed_key_bytes:
            own += seeds.STREAM_FIRMWARE
        return verifying + own + _SIGNING_FIRMWARE

    def floors(self) -> Mapping[str, int]:
        blocks = -(-self.streamed_key_bytes // 16)
        return {
            "sign_core": floor_cycles(self.secret_flash_bytes, blocks, seeds.STREAM_TRANSFERS),
            "verify_core": floor_cycles(self.public_layout_bytes),
        }

    def _refuse_oversize_secret(self) -> None:
        if self.secret_flash_bytes > KEY_REGION_BYTES:
            self.sign_refusal = (
                f"a secret key of {self.name} takes {self.secret_flash_bytes:,} bytes of flash, "
                f"and the chip has {KEY_REGION_BYTES:,} for keys; use {self.name}-seed"
            )

    def _usable_key(self, secret: bytes) -> Coefficients:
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
