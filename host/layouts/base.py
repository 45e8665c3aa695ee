"""What every layout offers: how a set's keys lie in the flash of one chip."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

from mqavr.chips import KB, Chip
from mqavr.schemes.base import Message, Scheme

LAYOUT_VERSION = 1
"""Raise it whenever a layout changes, so that stored keys are not misread."""

Macros = Mapping[str, int | bytes]
"""For the firmware's mqavr_params.h. Bytes become the initializer of an array."""


@dataclass(frozen=True)
class DeviceSecret:
    """A secret key as the firmware takes it: `mqavr_secret_key` in mqavr.h."""

    seed: bytes = field(repr=False)
    flash: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class LayoutOptions:
    """The options of a build that its keys depend on."""

    cache: int = 0
    check_bits: int = 0
    checked: bool = False
    compact: bool = False


def key_flash(chip: Chip) -> int:
    """The flash that is set aside for keys: all but 24 KB, or 12 KB on a chip with little RAM."""
    return max(0, chip.key_end - (12 if chip.sram < 4 * KB else 24) * KB)


class KeyLayout(ABC):
    """Sizes are in bytes, and of the kernels' layout, not of the key files."""

    folder: str
    """The scheme's sources, in firmware/c/schemes. Its choices.h reads keys by the same rules."""

    secret_flash_bytes: int = 0
    secret_flash_optional: bool = False
    """The seed alone signs too, and the device can derive the flash data from it."""
    sign_check_bytes: int = 0
    """The self-check key, with which a signer tests its result. With none, it signs twice."""
    public_check_bytes: int = 0
    """All of those if that key is just the public key, and so no secret; else 0."""
    public_bytes: int
    public_streamed: bool = False
    """The public key does not fit the chip, and so travels with each verification."""
    stream_columns: int = 0
    """How many of its columns then travel together, if it is a dense map."""
    signature_streamed: bool = False
    drawn_key_bytes: int = 0
    """How much of the secret key the AES unit draws for one attempt."""
    note: str | None = None
    """How the device's key differs from what the set's name suggests."""

    takes_cache: bool = False
    takes_check_key: bool = False

    def __init__(self, scheme: Scheme, chip: Chip, options: LayoutOptions) -> None:
        self.scheme = scheme
        self.chip = chip
        self.options = options
        self.key_flash = key_flash(chip)

    @abstractmethod
    def parameters(self) -> Macros:
        """The set's own numbers, as firmware/config/sets has them. No chip or option counts."""

    def device_secret(self, secret: bytes) -> DeviceSecret:
        """Lay a secret key out for the kernels, if the firmware has a signer for it."""
        raise NotImplementedError

    def sign_check_key(self, secret: bytes) -> bytes:
        """`sign_check_bytes` for `mqavr_scheme_check`. They are no part of `device_secret`."""
        return b""

    @abstractmethod
    def device_public(self, public: bytes) -> bytes:
        """Lay a public key out for the kernels, in flash or in the order of streaming."""

    def device_signature(self, signature: bytes, message: Message) -> bytes:
        """Put a streamed signature in the order in which the device reads it."""
        return signature
