"""The two modes of DualModeMS as schemes. Both sign on the host and verify on the device."""

from mqavr.errors import InputError
from mqavr.schemes import gf2_quadratic
from mqavr.schemes.base import (
    SRAM_BYTES,
    Firmware,
    Message,
    Progress,
    Scheme,
    floor_cycles,
    no_progress,
)
from mqavr.schemes.dualmodems.bit_matrix import to_bits, to_bytes
from mqavr.schemes.dualmodems.transform import Transform, Trapdoor
from mqavr.schemes.hashes import Shake256

_CHUNK_BYTES = 504
"""Whole symbols of 21 bits."""


class _Mode(Scheme):
    salt_bytes = 0

    def __init__(self, name: str, trapdoor: Trapdoor) -> None:
        self.name = name
        self.trapdoor = trapdoor
        self.digest_bytes = trapdoor.equations // 8
        self._hash = Shake256(name, self.digest_bytes)

    def device_public(self, public: bytes) -> bytes:
        return public

    def digest(self, message: Message) -> bytes:
        return self._hash.digest(message, salt=b"")

    def _in_domain(self, data: bytes) -> bytes:
        return self._hash.domain + data

    def _refuse_signing(self, reason: str) -> None:
        self.sign_refusal = f"the device cannot sign with {self.name}: {reason}; use --target host"

    def _firmware(
        self, sources: tuple[str, ...], kernels: tuple[str, ...], defines: dict[str, int]
    ) -> Firmware:
        return Firmware(
            header="schemes/dualmodems/types.h",
            sources=("core/hash/shake256.c", "core/hash/message_shake256.c", *sources),
            kernels=("mqavr_keccak_f1600", *gf2_quadratic.KERNELS, *kernels),
            defines={"MQ_DIGEST_BYTES": self.digest_bytes, **defines},
        )


class InnerMode(_Mode):
    """The trapdoor alone: the public key is its system, and a signature is one preimage."""

    def __init__(self, name: str, trapdoor: Trapdoor) -> None:
        super().__init__(name, trapdoor)
        self.secret_bytes = trapdoor.secret_bytes
        self.public_bytes = gf2_quadratic.system_bytes(trapdoor.variables, trapdoor.equations)
        self.public_layout_bytes = self.public_bytes
        self.signature_bytes = (trapdoor.variables + 7) // 8
        self._refuse_signing(
            f"that takes root finding in a large field under a {self.secret_bytes:,}-byte "
            "secret key, which the firmware does not do"
        )

    @property
    def public_streamed(self) -> bool:
        """Even the toy's key, which would fit in flash, takes the path of the real ones."""
        return True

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

    def floors(self) -> dict[str, int]:
        # A row counts if its variable is 1, and a vector in it if the other variable is 1 too.
        return {"verify_core": floor_cycles(key_bytes=self.public_bytes // 4)}

    def firmware(self) -> Firmware:
        defines = gf2_quadratic.firmware_defines(
            self.trapdoor.variables, self.trapdoor.equations, points=1
        )
        return self._firmware(
            ("schemes/dualmodems/verify_inner.c", *gf2_quadratic.SOURCES), (), defines
        )


class DualMode(_Mode):
    """The transformed trapdoor: the public key is a few Merkle roots."""

    signature_streamed = True

    def __init__(self, name: str, transform: Transform) -> None:
        super().__init__(name, transform.trapdoor)
        self.transform = transform
        self.secret_bytes = transform.secret_bytes
        self.public_bytes = self.public_layout_bytes = transform.roots * self.digest_bytes
        self.signature_bytes = transform.signature_bytes
        self._refuse_signing(
            f"the secret key takes {self.secret_bytes:,} bytes, and the chip has 128 KB of flash"
        )
        held_bytes = transform.signatures * self.trapdoor.variables // 8
        # The tables, the stack and the serial application take the other half.
        if held_bytes > SRAM_BYTES // 2:
            self.verify_refusal = (
                f"the device cannot verify with {name}: the inner signatures take "
                f"{held_bytes:,} bytes of RAM, and {SRAM_BYTES // 2:,} are free for them; "
                "use --target host"
            )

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

    def device_signature(self, signature: bytes, message: Message) -> bytes:
        return self.transform.stream(self.digest(message), signature)

    def floors(self) -> dict[str, int]:
        return {"verify_core": floor_cycles(permutations=self.transform.permutations)}

    def firmware(self) -> Firmware:
        if self.verify_refusal:
            raise InputError(self.verify_refusal)
        transform = self.transform
        return self._firmware(
            ("schemes/dualmodems/verify_dual.c", "schemes/dualmodems/combination.c"),
            ("mqavr_gf21_multiples", "mqavr_gf21_horner"),
            {
                # The GF(2) kernel's vectors run over the inner signatures here.
                **gf2_quadratic.firmware_defines(self.trapdoor.variables, transform.signatures, 1),
                "DUAL_SIGNATURES": transform.signatures,
                "DUAL_COMBINATIONS": transform.combinations,
                "DUAL_OPENINGS": transform.openings,
                "DUAL_SYMBOL_BITS": transform.code.symbol_bits,
                "DUAL_POSITION_BITS": transform.code.length_bits,
                "DUAL_TREE_HEIGHT": transform.forest.height,
                "MQAVR_CHUNK_BYTES": _CHUNK_BYTES,
                "MQAVR_STREAM_BYTES": sum(transform.stream_parts),
            },
        )
