"""A device that signs and verifies: a board, or the simulator."""

import os
from collections.abc import Callable, Iterator
from typing import TypeVar

from mqavr.device.key_loader import Derived, KeyLoader, Reporter
from mqavr.device.results import DeviceInfo, Signed, Verdict, describe
from mqavr.errors import DeviceError, InputError
from mqavr.plans import Plan
from mqavr.schemes.base import Message
from mqavr.serial_client import Client, DeviceReset, Refused, Status
from mqavr.serial_client.link import BITS_PER_BYTE
from mqavr.serial_client.protocol import (
    LIBRARY_INVALID,
    LIBRARY_OK,
    LIBRARY_READ_FAILED,
    NONCE_BYTES,
    RANDOM_BYTES,
    Work,
)
from mqavr.simulator import Simulator

_Result = TypeVar("_Result")
_RESETS_SURVIVED = 2


class _Rereadable:
    """A message that knows whether it can still be sent from its start."""

    def __init__(self, message: Message) -> None:
        self._message = [message] if isinstance(message, bytes | bytearray) else message
        self._started = False

    def __iter__(self) -> Iterator[bytes]:
        self._started = True
        return iter(self._message)

    @property
    def is_spent(self) -> bool:
        return self._started and isinstance(self._message, Iterator)


class Device:
    """Made by `open_device`. An operation starts again by itself if the device is reset."""

    def __init__(
        self, plan: Plan, client: Client, simulator: Simulator | None, progress: Reporter
    ) -> None:
        self.plan = plan
        self.scheme = plan.scheme
        self.client = client
        self.simulator = simulator
        self.port = client.link.port.name
        self._progress = progress
        self._keys = KeyLoader(plan, client, simulator, progress)

    @property
    def holds_session_secret(self) -> bool:
        """Whether a secret key was loaded, which the end of the session must wipe."""
        return self._keys.sent_a_secret

    def load_secret(self, secret: bytes, key_id: bytes, derived: Derived = "host") -> None:
        """Load a secret key for this session. The provisioned key stays as it is."""
        self._keys.choose_secret(secret, key_id, derived)
        self._run(self._keys.ensure_secret)

    def load_public(self, public: bytes, key_id: bytes) -> None:
        """Store a public key, or the fingerprint of one that is too large for flash."""
        self._keys.choose_public(public, key_id)
        self._run(self._keys.ensure_public)

    def sign(self, message: Message, salt: bytes) -> Signed:
        """Sign with the loaded key."""
        if len(salt) != self.scheme.salt_bytes:
            raise InputError(
                f"the salt of {self.scheme.name} has {self.scheme.salt_bytes} bytes, "
                f"not {len(salt)}"
            )
        pieces = _Rereadable(message)

        def attempt() -> Signed:
            self._keys.ensure_secret()
            self._send(pieces)
            return self._signed(self.client.sign(salt, self.scheme.signature_bytes))

        return self._run(attempt, pieces)

    def verify(self, message: Message, signature: bytes) -> Verdict:
        """Verify with the loaded public key. A signature of the wrong length is invalid."""
        plan, scheme = self.plan, self.scheme
        if not scheme.is_well_formed(signature):
            return Verdict(valid=False)
        held, signature_stream = signature, b""
        if plan.signature_streamed:
            held = signature[len(signature) - scheme.salt_bytes :]
            # The order of the stream depends on the message, which is therefore read twice.
            message = list(message) if isinstance(message, Iterator) else message
            signature_stream = plan.device_signature(signature, _Rereadable(message))
        pieces = _Rereadable(message)

        def attempt() -> Verdict:
            layout = self._keys.ensure_public()
            self._send(pieces)
            return self._verdict(held, layout if plan.public_streamed else signature_stream)

        return self._run(attempt, pieces)

    def prepare(self) -> int:
        """Do the offline part of the loaded key's next signature; returns its cycles."""
        self._require_offline_signing()

        def attempt() -> int:
            self._keys.ensure_secret()
            return self.client.prepare(os.urandom(NONCE_BYTES))

        return self._run(attempt)

    def info(self) -> DeviceInfo:
        """Describe the firmware and the stored keys."""
        needs_data = self.plan.secret_flash_bytes > 0 and not self.plan.secret_flash_optional
        info = self._run(self.client.info)
        return describe(self.client.hello, info, needs_data)

    def provision(
        self, secret: bytes, key_id: bytes, force: bool = False, derived: Derived = "host"
    ) -> None:
        """Store a secret key for good. Replacing another key takes `force`."""
        self._run(lambda: self._keys.provision(secret, key_id, force, derived))

    def erase(self) -> None:
        """Wipe the provisioned key and all that was derived from it."""
        self._keys.forget_device_state()
        self._run(self.client.erase)

    def sign_provisioned(self, message: Message, key_id: bytes | None = None) -> Signed:
        """Sign with the provisioned key, which must have `key_id` if one is given."""
        if self.plan.sign_refusal:
            raise InputError(self.plan.sign_refusal)
        pieces = _Rereadable(message)

        def attempt() -> Signed:
            self._require_provisioned(key_id)
            self._send(pieces)
            randomness = os.urandom(RANDOM_BYTES)
            work = self.client.sign_provisioned(randomness, self.scheme.signature_bytes)
            return self._signed(work)

        return self._run(attempt, pieces)

    def prepare_provisioned(self, refill: bool = False) -> int:
        """Do the offline part of the provisioned key's next signature; returns its cycles.

        With `refill` the device prepares again after each signature, while it is idle."""
        self._require_offline_signing()
        return self._run(lambda: self.client.prepare_provisioned(os.urandom(RANDOM_BYTES), refill))

    def _run(self, attempt: Callable[[], _Result], message: _Rereadable | None = None) -> _Result:
        resets = 0
        while True:
            try:
                return attempt()
            except DeviceReset:
                resets += 1
                self._keys.forget_device_state()
                self.client.reconnect()
                if resets > _RESETS_SURVIVED or (message and message.is_spent):
                    raise
            except Refused:
                self._keys.forget_device_state()
                raise
            except DeviceError:
                if self.simulator:
                    self.simulator.check()
                raise

    def _require_offline_signing(self) -> None:
        if not self.plan.can_prepare:
            raise InputError(
                f"{self.scheme.name} has no offline signing on the device; "
                "use a UOV or MQ-Sign set that signs there"
            )
        if self.client.hello.hardened:
            raise InputError("a hardened build has no offline signing; sign in one step")

    def _require_provisioned(self, key_id: bytes | None) -> None:
        """Fail before the message is sent, which may take long."""
        info = self.client.info()
        if info.key_status != Status.OK:
            raise Refused(info.key_status)
        if key_id is not None and info.key_id != key_id:
            raise InputError(
                f"the device holds key {info.key_id.hex()}, not key {key_id.hex()}; "
                "use the device that was provisioned with it"
            )

    def _send(self, message: Message) -> None:
        self.client.send_message(message, lambda done: self._progress("message", done, None))

    def _signed(self, work: Work) -> Signed:
        if work.outcome != LIBRARY_OK:
            raise Refused(Status.FAULT)
        total = work.core_cycles + self.client.hash_cycles
        return Signed(work.signature, work.core_cycles, total, prepared=work.detail == 1)

    def _verdict(self, held: bytes, stream: bytes) -> Verdict:
        client = self.client
        what = "public key" if self.plan.public_streamed else "signature"
        sent_before = client.link.bytes_sent
        work = client.verify(held, stream, lambda done: self._progress(what, done, len(stream)))
        if work.outcome not in (LIBRARY_OK, LIBRARY_INVALID):
            failed_read = work.outcome == LIBRARY_READ_FAILED
            raise Refused(Status.WRONG_LAYOUT if failed_read else Status.FAULT)
        wire_bytes = client.link.bytes_sent - sent_before if stream else 0
        return Verdict(
            valid=work.outcome == LIBRARY_OK,
            cycles_core=work.core_cycles,
            cycles_total=work.core_cycles + client.hash_cycles,
            cycles_key_check=work.detail,
            wire_seconds=wire_bytes * BITS_PER_BYTE / client.hello.baud,
        )
