"""What every plan offers: a set's key layout and memory budget on one chip, or a refusal."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mqavr.chips import Chip
from mqavr.errors import InputError
from mqavr.plans import refusals
from mqavr.plans.options import BuildOptions
from mqavr.plans.room import FIELD_TABLE_BYTES, Room
from mqavr.schemes.base import Message, Scheme

Macros = Mapping[str, int | bytes]
"""For the firmware's mqavr_params.h. Bytes become the initializer of an array."""

_SECOND_KEY_BYTES = 135
"""What a hardened signer needs for its second copies of key and nonce, and to compare results."""


@dataclass(frozen=True)
class DeviceSecret:
    """A secret key as the firmware takes it: `mqavr_secret_key` in mqavr.h."""

    seed: bytes = field(repr=False)
    flash: bytes = field(default=b"", repr=False)


class Plan(ABC):
    """Sizes are in bytes, and of the kernels' layout, not of the key files."""

    folder: str
    """The scheme's sources, in firmware/c/schemes."""

    secret_flash_bytes: int = 0
    secret_flash_optional: bool = False
    """The seed alone signs too, and the device can derive the flash data from it."""
    public_layout_bytes: int
    public_streamed: bool = False
    """The public key does not fit the chip, and so travels with each verification."""
    signature_streamed: bool = False
    streamed_key_bytes: int = 0
    """How much of the secret key the AES unit draws for one attempt."""
    device_note: str | None = None
    """How the device's key differs from what the set's name suggests."""

    table_bytes: int = FIELD_TABLE_BYTES
    message_bytes: int
    """The hash's state, the salt and the digest."""
    sign_workspace_bytes: int = 0
    verify_workspace_bytes: int
    """With the buffer for a chunk of the stream, where there is one."""

    offers_prepare: bool = False
    offers_hardened: bool = False
    offers_compact: bool = False
    offers_cache: bool = False
    offers_check_key: bool = False

    sign_check_bytes: int = 0
    """The check key with which hardened signing tests its result. With none, it signs twice."""

    def __init__(self, scheme: Scheme, chip: Chip, options: BuildOptions) -> None:
        self.scheme = scheme
        self.chip = chip
        self.options = options
        self.room = Room.of(options.layout_of or chip)

    @property
    def name(self) -> str:
        return self.scheme.name

    def but(self, chip: Chip | None = None, **options: Any) -> "Plan":
        """The same set on another chip, or with other `BuildOptions`."""
        return type(self)(self.scheme, chip or self.chip, replace(self.options, **options))

    @abstractmethod
    def parameters(self) -> Macros:
        """The set's own numbers, as firmware/config/sets has them. No chip or option counts."""

    def choices(self) -> Macros:
        """What this plan has decided. Under make alone, the scheme's params.h has a default."""
        return {}

    def device_secret(self, secret: bytes) -> DeviceSecret:
        """Lay a secret key out for the kernels."""
        if self.sign_refusal:
            raise InputError(self.sign_refusal)
        return self._lay_out_secret(secret)

    def _lay_out_secret(self, secret: bytes) -> DeviceSecret:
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

    @property
    def ram_beside_workspace(self) -> int:
        """The tables, the message, the signature and the program around the library."""
        signature = 0 if self.signature_streamed else self.scheme.signature_bytes
        return self.room.reserved_ram + self.table_bytes + self.message_bytes + signature

    @property
    def sign_ram(self) -> int:
        """A bound on the static data and the stack together."""
        second_copy = self.message_bytes + _SECOND_KEY_BYTES
        needed = self.ram_beside_workspace + self.sign_workspace_bytes
        return needed + second_copy * self.options.hardened

    @property
    def verify_ram(self) -> int:
        needed = self.ram_beside_workspace + self.verify_workspace_bytes
        return needed + self.message_bytes * self.options.hardened

    def sign_shortfall(self) -> str | None:
        """What the chip lacks for signing, with both sizes."""
        flash = self._flash_shortfall("secret", self.secret_flash_bytes)
        return flash or self._ram_shortfall("signing", self.sign_ram)

    def verify_shortfall(self) -> str | None:
        stored = 0 if self.public_streamed else self.public_layout_bytes
        flash = self._flash_shortfall("check" if self.options.check_bits else "public", stored)
        return flash or self._ram_shortfall("verifying", self.verify_ram)

    @functools.cached_property
    def sign_refusal(self) -> str | None:
        """Why the chip cannot sign with this set, and what would work."""
        return refusals.explain(self, lambda plan: plan.sign_shortfall())

    @functools.cached_property
    def verify_refusal(self) -> str | None:
        return refusals.explain(self, lambda plan: plan.verify_shortfall())

    @property
    def can_sign(self) -> bool:
        """Whether the build has the signing code."""
        return not (self.options.verify_only or self.sign_shortfall())

    @property
    def can_prepare(self) -> bool:
        """Whether the device offers offline/online signing."""
        return self.offers_prepare and self.can_sign

    def _flash_shortfall(self, kind: str, needed: int) -> str | None:
        if needed <= self.room.key_flash:
            return None
        less = self.room.key_flash < Room.of(self.chip).key_flash
        return (
            f"a {kind} key of {self.name} takes {needed:,} bytes of flash, and the "
            f"{self.chip.title} has {self.room.key_flash:,} for keys"
            + " beside this set's larger code"
            * less
        )

    def _ram_shortfall(self, operation: str, needed: int) -> str | None:
        if needed <= self.chip.sram:
            return None
        return (
            f"{operation} with {self.name} takes {needed:,} bytes of RAM, and the "
            f"{self.chip.title} has {self.chip.sram:,}"
        )
