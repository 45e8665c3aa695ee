"""The two modes of DualModeMS as schemes. Both sign on the host and verify on the device."""

from mqavr.schemes import gf2_quadratic
from mqavr.schemes.base import (
    Message,
    Progress,
    Scheme,
    no_progress,
)
from mqavr.schemes.dualmodems.bit_matrix import to_bits, to_bytes
from mqavr.schemes.dualmodems.transform import Transform, Trapdoor
from mqavr.schemes.hashes import Shake256


class _Mode(Scheme):
    salt_bytes = 0

    def __init__(self, name: str, trapdoor: Trapdoor) -> None:
        self.name = name
        self.trapdoor = trapdoor
        self.digest_bytes = trapdoor.equations // 8
        self._hash = Shake256(name, self.digest_bytes)

    def digest(self, message: Message) -> bytes:
        return self._hash.digest(message, salt=b"")

    def _in_domain(self, data: bytes) -> bytes:
        return self._hash.domain + data


class InnerMode(_Mode):
    """The trapdoor alone: the public key is its system, and a signature is one preimage."""

    def __init__(self, name: str, trapdoor: Trapdoor) -> None:
        super().__init__(name, trapdoor)
        self.secret_bytes = trapdoor.secret_bytes
        self.public_bytes = gf2_quadratic.system_bytes(trapdoor.variables, trapdoor.equations)
        self.signature_bytes = (trapdoor.variables + 7) // 8

    def derive_secret(self, seed: bytes, progress: Progress = no_progress) -> bytes:
        return self.trapdoor.derive_secret(self._in_domain(seed))

    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        return self.trapdoor.derive_system(secret)

    def sign(self, secret: bytes, message: Message, salt: bytes) -> bytes:
        return to_bytes(self.trapdoor.preimages(secret, [self.digest(message)]))

    def verify(self, public: bytes, message: Message, signature: bytes) -> bool:
        digest, point = self.digest(message), to_bits(signature)[: self.trapdoor.variables]
        if len(signature) != self.signature_bytes or to_bytes(point) != signature:
            return False
        return gf2_quadratic.evaluate(public, point) == digest


class DualMode(_Mode):
    """The transformed trapdoor: the public key is a few Merkle roots."""

    def __init__(self, name: str, transform: Transform) -> None:
        super().__init__(name, transform.trapdoor)
        self.transform = transform
        self.secret_bytes = transform.secret_bytes
        self.public_bytes = transform.roots * self.digest_bytes
        self.signature_bytes = transform.signature_bytes

    def derive_secret(self, seed: bytes, progress: Progress = no_progress) -> bytes:
        return self.transform.derive_secret(self._in_domain(seed), progress)

    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        return self.transform.forest.top(secret)

    def sign(self, secret: bytes, message: Message, salt: bytes) -> bytes:
        return self.transform.sign(secret, self.digest(message))

    def verify(self, public: bytes, message: Message, signature: bytes) -> bool:
        return self.transform.verify(public, self.digest(message), signature)

    def is_well_formed(self, signature: bytes) -> bool:
        return self.transform.is_well_formed(signature)
