"""MAYO as a `Scheme`. The secret key is the seed; the public key is the compact one."""

import hashlib

from mqavr.gf import GF16, Elements
from mqavr.schemes.base import Message, Progress, Scheme, no_progress
from mqavr.schemes.mayo import reference
from mqavr.schemes.mayo.parameters import Parameters


class Mayo(Scheme):
    """The `salt` that `sign` takes is the submission's randomizer. The salt that ends a signature
    is a hash of it, the message and the secret key."""

    salt_is_randomizer = True

    def __init__(self, name: str, parameters: Parameters) -> None:
        self.name = name
        self.parameters = parameters
        self.seed_bytes = self.secret_bytes = self.salt_bytes = parameters.seed_bytes
        self.public_bytes = parameters.public_bytes
        self.signature_bytes = parameters.signature_bytes
        self.attempt_success = 1 - parameters.failure_probability

    def derive_secret(self, seed: bytes, progress: Progress = no_progress) -> bytes:
        """A seed of the key's length is the key. Another is hashed with the set's name."""
        if len(seed) == self.secret_bytes:
            return seed
        return hashlib.shake_256(f"mqavr {self.name}\0".encode() + seed).digest(self.secret_bytes)

    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        return reference.public_key(self.parameters, secret)

    def sign(self, secret: bytes, message: Message, salt: bytes) -> bytes:
        return reference.sign(self.parameters, secret, message, salt)

    def verify(self, public: bytes, message: Message, signature: bytes) -> bool:
        return reference.verify(self.parameters, public, message, signature)

    def vinegar_of(self, secret: bytes, signature: bytes) -> Elements:
        """The k vinegar vectors, one after the other."""
        p = self.parameters
        vectors, oil = reference.vectors_of(p, signature), reference.expand_seed(p, secret)[1]
        return (vectors[:, : p.v] ^ GF16.matmul(vectors[:, p.v :], oil.T)).ravel()

    def round_2_hint(self, kind: str, length: int) -> str | None:
        """A clause for a "public" key or a "signature" whose length is that of round 2."""
        if length != _ROUND_2_BYTES.get((self.name, kind)):
            return None
        return f"that length belongs to round 2 of {self.name}, and only round 3 is supported"


# Round 2 of mayo-3 and mayo-5 has the sizes of round 3, so no length gives it away.
_ROUND_2_BYTES = {
    ("mayo-1", "public"): 1420,
    ("mayo-1", "signature"): 454,
    ("mayo-2", "public"): 4912,
    ("mayo-2", "signature"): 186,
}
