"""Puts keys into a device's slots, and again whenever the device has lost them."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from mqavr.device.flash_map import FlashMap, Slot, fingerprint_record
from mqavr.errors import InputError
from mqavr.plans import DeviceSecret, Plan
from mqavr.serial_client import Client
from mqavr.serial_client.protocol import KEY_ID_BYTES, RANDOM_BYTES
from mqavr.simulator import Simulator

Reporter = Callable[[str, int, int | None], None]
"""Called with what is being sent, the bytes done, and the bytes in all if they are known."""

Derived = Literal["host", "device", "none"]
"""Who makes the flash data of a key that can also sign from its seed alone."""


def check_key(plan: Plan, kind: str, key: bytes, key_id: bytes) -> None:
    """Refuse a secret or public key that this set cannot use on the device."""
    refusal = plan.sign_refusal if kind == "secret" else plan.verify_refusal
    if refusal:
        raise InputError(refusal)
    expected = plan.scheme.secret_bytes if kind == "secret" else plan.scheme.public_bytes
    if len(key) != expected:
        raise InputError(
            f"the {kind} key has {len(key):,} bytes, but one of {plan.name} has {expected:,}; "
            "use a key of that set"
        )
    if len(key_id) != KEY_ID_BYTES:
        raise InputError(f"a key id has {KEY_ID_BYTES} bytes, not {len(key_id)}")


@dataclass(frozen=True)
class _Secret:
    layout: DeviceSecret = field(repr=False)
    key_id: bytes
    derived: Derived


@dataclass(frozen=True)
class _Public:
    layout: bytes
    key_id: bytes
    slot_data: bytes = field(repr=False)


class KeyLoader:
    """Remembers the session's keys, since a reset or a shared slot can displace them."""

    def __init__(
        self, plan: Plan, client: Client, simulator: Simulator | None, progress: Reporter
    ) -> None:
        self._plan = plan
        self._client = client
        self._simulator = simulator
        self._progress = progress
        self._map = FlashMap.of(plan)
        self._secret: _Secret | None = None
        self._public: _Public | None = None
        self._secret_is_loaded = False
        self._public_is_loaded = False
        self.sent_a_secret = False

    def choose_secret(self, secret: bytes, key_id: bytes, derived: Derived) -> None:
        """Make this the session's secret key."""
        self._secret = self._lay_out(secret, key_id, derived)
        self._secret_is_loaded = False

    def choose_public(self, public: bytes, key_id: bytes) -> None:
        """Make this the public key to verify with."""
        check_key(self._plan, "public", public, key_id)
        layout = self._plan.device_public(public)
        slot_data = fingerprint_record(layout) if self._plan.public_streamed else layout
        self._public = _Public(layout, key_id, slot_data)
        self._public_is_loaded = False

    def forget_device_state(self) -> None:
        """Load the keys again before their next use."""
        self._secret_is_loaded = self._public_is_loaded = False

    def ensure_secret(self) -> None:
        """Have the session's secret key on the device."""
        if self._secret is None:
            raise InputError("no secret key is loaded; call load_secret first")
        if self._secret_is_loaded:
            return
        secret, slot = self._secret, self._map.session
        derived = secret.derived
        if self._plan.secret_flash_optional and self._is_taken(slot):
            derived = "none"
        self.sent_a_secret = True
        if derived != "none" and slot.shares_space_with(self._map.public):
            self._public_is_loaded = False
        if derived == "host":
            self._write(slot, secret.layout.flash, secret.key_id, "secret key")
        self._client.load_seed(secret.layout.seed, secret.key_id, uses_flash=derived == "host")
        if derived == "device":
            self._client.derive(slot.kind, secret.key_id)
        self._secret_is_loaded = True

    def ensure_public(self) -> bytes:
        """Have the public key or its fingerprint on the device; returns the key's layout."""
        if self._public is None:
            raise InputError("no public key is loaded; call load_public first")
        public, slot = self._public, self._map.public
        if not self._public_is_loaded:
            if slot.shares_space_with(self._map.session):
                self._secret_is_loaded = False
            if not (self._plan.public_streamed and self._holds_fingerprint(public.key_id)):
                self._write(slot, public.slot_data, public.key_id, "public key")
            self._public_is_loaded = True
        return public.layout

    def provision(self, secret: bytes, key_id: bytes, force: bool, derived: Derived) -> None:
        """Store a key for good."""
        key = self._lay_out(secret, key_id, derived)
        info = self._client.info()
        if info.has_key and info.key_id != key_id and not force:
            raise InputError(
                f"the device already holds key {info.key_id.hex()}; "
                f"replace it with key {key_id.hex()} by adding --force"
            )
        self.forget_device_state()
        nonce = os.urandom(RANDOM_BYTES)
        self._client.provision(key.layout.seed, key_id, key.derived != "none", nonce, info.has_key)
        if key.derived == "host":
            self._write(self._map.provisioned, key.layout.flash, key_id, "secret key")
        elif key.derived == "device":
            self._client.derive(self._map.provisioned.kind, key_id)

    def _lay_out(self, secret: bytes, key_id: bytes, derived: Derived) -> _Secret:
        plan = self._plan
        check_key(plan, "secret", secret, key_id)
        if derived not in ("host", "device", "none"):
            raise InputError(f"derived data comes from 'host', 'device' or 'none', not '{derived}'")
        if plan.secret_flash_bytes == 0:
            derived = "none"
        elif not plan.secret_flash_optional:
            if derived != "host":
                raise InputError(f"{plan.name} stores its whole key; it cannot sign from a seed")
        elif not self._client.hello.flash_writable:
            derived = "none"
        return _Secret(plan.device_secret(secret), key_id, derived)

    def _is_taken(self, slot: Slot) -> bool:
        return slot.shares_space_with(self._map.provisioned) and self._client.info().key_data != 0

    def _holds_fingerprint(self, key_id: bytes) -> bool:
        info = self._client.info()
        return info.has_public_key and info.public_key_id == key_id

    def _write(self, slot: Slot, data: bytes, key_id: bytes, what: str) -> None:
        header = slot.header(data, key_id)
        if self._simulator and slot != self._map.provisioned and not self._client.info().has_key:
            # The device then finds the slot filled, and the key need not cross the line.
            self._simulator.write_flash(slot.start, slot.image(data, key_id))
        self._client.write_slot(header, data, lambda done: self._progress(what, done, len(data)))
