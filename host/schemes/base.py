"""What every signature scheme offers to the rest of the package."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from mqavr.errors import InputError
from mqavr.gf import Elements

SEED_BYTES = 32
KEY_REGION_BYTES = 104 * 1024
"""The most flash that keys may take; the other 24 KB of the application section hold code."""

SRAM_BYTES = 8192
SHAKE_RATE = 136
KECCAK_CYCLES = 84_000

Message = Iterable[bytes]
"""A message in pieces. It is read once, so it may be a pipe."""

Progress = Callable[[int, int], None]
"""Called with the work done and the work in all."""


def no_progress(done: int, total: int) -> None:
    """Discard a progress report."""


@dataclass(frozen=True)
class DeviceSecret:
    """A secret key as the firmware takes it: `mqavr_secret_key` in mqavr.h."""

    seed: bytes
    flash: bytes = b""


@dataclass(frozen=True)
class Firmware:
    """What the build needs to compile one parameter set."""

    header: str = ""
    """Defines the message and workspace types; relative to firmware/c."""
    sources: tuple[str, ...] = ()
    """C files, relative to firmware/c."""
    kernels: tuple[str, ...] = ()
    """Each names firmware/asm/NAME.S and its twin firmware/c/kernels/portable/NAME.c."""
    defines: Mapping[str, int] = field(default_factory=dict)
    tables: Mapping[str, bytes] = field(default_factory=dict)
    """Constant arrays in the lower 64 KB of flash, by symbol."""

    def __add__(self, other: "Firmware") -> "Firmware":
        """What both need."""
        return Firmware(
            self.header or other.header,
            tuple(dict.fromkeys(self.sources + other.sources)),
            tuple(dict.fromkeys(self.kernels + other.kernels)),
            {**self.defines, **other.defines},
            {**self.tables, **other.tables},
        )


def floor_cycles(
    key_bytes: int = 0, aes_blocks: int = 0, aes_transfers: int = 48, permutations: int = 0
) -> int:
    """The cycles that no kernel can save.

    A key byte is read and added; the AES unit stands still during its transfers; a permutation of
    Keccak-f takes what ours does.
    """
    return 4 * key_bytes + (375 + aes_transfers) * aes_blocks + KECCAK_CYCLES * permutations


class Scheme(ABC):
    """One parameter set of a scheme. Keys are the mathematical keys, as bytes."""

    name: str
    secret_bytes: int
    public_bytes: int
    signature_bytes: int
    salt_bytes: int = 16
    """The salt, where there is one, ends the signature."""

    # The device: sizes are of the kernels' layout, not of the key files.
    secret_flash_bytes: int = 0
    public_layout_bytes: int
    secret_flash_optional: bool = False
    """The seed alone signs too, and the device can derive the flash data from it."""
    signature_streamed: bool = False
    can_prepare: bool = False
    """The device offers offline/online signing."""
    can_harden: bool = False
    can_cache: bool = False
    streamed_key_bytes: int = 0
    """How much of the secret key the AES unit draws for one attempt."""
    sign_refusal: str | None = None
    """Why the device cannot sign with this set, with the figures."""
    verify_refusal: str | None = None
    device_note: str | None = None
    """How the device's key differs from what the set's name suggests; marks the benchmark row."""

    @abstractmethod
    def derive_secret(self, seed: bytes, progress: Progress = no_progress) -> bytes:
        """Make the secret key that belongs to a 32-byte seed."""

    @abstractmethod
    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        """Compute the public key of a secret key."""

    @abstractmethod
    def sign(self, secret: bytes, message: Message, salt: bytes) -> bytes:
        """Sign; the same arguments give the same signature here and on the device."""

    @abstractmethod
    def verify(self, public: bytes, message: Message, signature: bytes) -> bool:
        """Check a signature. One of the wrong length is invalid, not an error."""

    @abstractmethod
    def firmware(self) -> Firmware:
        """Describe this set to the firmware build."""

    def floors(self) -> Mapping[str, int]:
        """The `floor_cycles` of benchmark figures such as sign_core, where they are known."""
        return {}

    def vinegar_of(self, secret: bytes, signature: bytes) -> Elements:
        """What a signature, valid or not, gives when the oil is taken out of it."""
        raise InputError(f"{self.name} has no single vinegar; use a UOV or MQ-Sign set")

    def with_cache(self, budget: int) -> "Scheme":
        """The same set, with up to `budget` more bytes of flash for each expanded key."""
        raise InputError(f"{self.name} has no key cache; it is for uov-ip, uov-ip-r2 and uov-is")

    def device_secret(self, secret: bytes) -> DeviceSecret:
        """Lay a secret key out for the kernels."""
        raise InputError(self.sign_refusal)

    @abstractmethod
    def device_public(self, public: bytes) -> bytes:
        """Lay a public key out for the kernels, in flash or in the order of streaming."""

    def is_well_formed(self, signature: bytes) -> bool:
        """Whether a signature can go to a device without losing anything that makes it invalid."""
        return len(signature) == self.signature_bytes

    def device_signature(self, signature: bytes, message: Message) -> bytes:
        """Put a streamed signature in the order in which the device reads it."""
        return signature

    @property
    def public_streamed(self) -> bool:
        """Whether the public key is too large for flash and so travels with each verification."""
        return self.public_layout_bytes > KEY_REGION_BYTES

    def raw_secret_sizes(self) -> tuple[int, ...]:
        """The lengths of the raw forms of a secret key: the compact one, then any expanded one."""
        return (self.secret_bytes,)

    def raw_public_sizes(self) -> tuple[int, ...]:
        """The lengths of the raw forms of a public key: the compact one, then any expanded one."""
        return (self.public_bytes,)

    def secret_from_raw(self, raw: bytes) -> bytes:
        """Turn a raw key, whose length is among `raw_secret_sizes`, into a secret key."""
        return raw

    def for_public_key(self, public: bytes) -> "Scheme":
        """The set as a device must run it for this key; an expanded key cannot be compacted."""
        return self

    def expand_secret(self, secret: bytes) -> bytes:
        """The last of the raw forms of a secret key."""
        return secret

    def expand_public(self, public: bytes) -> bytes:
        """The last of the raw forms of a public key."""
        return public
