"""A device that signs and verifies: a board, or the simulator."""

import os
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

from mqavr.arguments import BytesLike, as_bytes
from mqavr.device import keypair
from mqavr.device.key_loader import Derived, KeyLoader, Reporter
from mqavr.device.results import DeviceInfo, Signed, Verdict, describe
from mqavr.device.sendable import without_secret_key
from mqavr.errors import DeviceError, InputError
from mqavr.keys import PublicKey
from mqavr.messages import MessageSource, as_message, repeatable, signable
from mqavr.plans import Plan
from mqavr.schemes.base import Message
from mqavr.serial_client import Client, DeviceReset, Port, Refused, Status
from mqavr.serial_client.link import BITS_PER_BYTE
from mqavr.serial_client.pin_gate import PinSource
from mqavr.serial_client.protocol import (
    LIBRARY_INVALID,
    LIBRARY_OK,
    LIBRARY_READ_FAILED,
    NONCE_BYTES,
    RANDOM_BYTES,
    Feature,
    Work,
)
from mqavr.simulator import Simulator

_Result = TypeVar("_Result")
_RESETS_SURVIVED = 2
_SURELY_AWAKE_SECONDS = 5.0
"""Well within the idle time after which a device may end the session."""
_LENT_KEY_IS_GONE = (
    "the device was reset, or has dropped the lent key after 20 s without a request; "
    "check its supply, or save a slow message to a file first"
)


class _Rereadable:
    """A message that knows whether it can still be sent from its start."""

    def __init__(self, message: MessageSource) -> None:
        self._message = as_message(message)
        self._started = False

    def __iter__(self) -> Iterator[bytes]:
        self._started = True
        return iter(self._message)

    @property
    def is_spent(self) -> bool:
        return self._started and isinstance(self._message, Iterator)


class Device:
    """Made by `open_device`. An operation starts again by itself if the device is reset, and
    threads take turns at whole operations."""

    def __init__(
        self, plan: Plan, client: Client, simulator: Simulator | None, progress: Reporter
    ) -> None:
        self.lock = threading.RLock()
        """Hold it to keep other threads out between two calls, as between loading and signing."""
        self.plan = plan
        """Of the firmware that the device runs."""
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

    def load_secret(self, secret: BytesLike, key_id: BytesLike, derived: Derived = "host") -> None:
        """Load a secret key for this session. The provisioned key stays as it is."""
        key, its_id = as_bytes(secret, "a secret key"), as_bytes(key_id, "a key id")
        with self.lock:
            self._run(self.client.pin.ask)  # A lent key does not outlast a slow typist.
            self._run(lambda: self._keys.choose_secret(key, its_id, derived))
            self._run(self._keys.ensure_secret)

    def load_public(self, public: BytesLike, key_id: BytesLike) -> None:
        """Store a public key, or in its place a check key or a fingerprint, as the build has it."""
        key, its_id = as_bytes(public, "a public key"), as_bytes(key_id, "a key id")
        with self.lock:
            self._run(lambda: self._keys.choose_public(key, its_id))
            self._run(self._keys.ensure_public)

    def reuse_check_key(self) -> None:
        """From now on, draw no check key for a public key if the device already holds one."""
        self._keys.reuses_check_key = True

    def accept_unlocked(self) -> None:
        """From now on, store secrets even on a chip that can be read out."""
        self._keys.accepts_unlocked = True

    def require_locked(self) -> None:
        """Refuse a chip that can be read out, unless that was accepted."""
        self._keys.require_locked()

    def use_pin(self, pin: PinSource, ask_for_button: Callable[[str], None] | None = None) -> None:
        """Give the token's PIN, or a function that gets the tries left and returns it.

        `ask_for_button` gets a sentence for the user whenever the token waits for its button."""
        with self.lock:
            self.client.pin.use(pin)
            if ask_for_button:
                self.client.pin.ask_for_button = ask_for_button

    def set_pin(self, pin: str | None, touch: bool | None = None) -> None:
        """Set or change the PIN, and whether each signature waits for the button. None leaves
        either as it is. A change takes the old PIN, from `use_pin`."""
        self._run(lambda: self._set_pin_once(pin, touch))

    def remove_pin(self) -> None:
        """Let anyone use the token again. It keeps its key."""
        self._run(self.client.pin.remove)

    def sign(self, message: MessageSource, salt: BytesLike) -> Signed:
        """Sign with the loaded key."""
        salt = as_bytes(salt, "a salt")
        if len(salt) != self.scheme.salt_bytes:
            raise InputError(
                f"the salt of {self.scheme.name} has {self.scheme.salt_bytes} bytes, "
                f"not {len(salt)}"
            )
        pieces, size = _Rereadable(self._sendable(signable(message))), self.scheme.signature_bytes

        def attempt() -> Signed:
            self._keys.ensure_secret()
            self._send(pieces)
            return self._with_secret(lambda: self._signed(self.client.sign(salt, size)))

        return self._run(attempt, pieces)

    def verify(self, message: MessageSource, signature: BytesLike) -> Verdict:
        """Verify with the loaded public key. A signature of the wrong length is invalid."""
        plan, scheme = self.plan, self.scheme
        message, signature = as_message(message), as_bytes(signature, "a signature")
        if not scheme.is_well_formed(signature):
            return Verdict(valid=False)
        message = self._sendable(message)
        if not plan.layout.signature_streamed:
            return self._verify(_Rereadable(message), signature, b"")
        # The order of the stream depends on the message, which is therefore read twice.
        with repeatable(message) as kept:
            salt = signature[len(signature) - scheme.salt_bytes :]
            return self._verify(
                _Rereadable(kept), salt, plan.layout.device_signature(signature, kept)
            )

    def _verify(self, pieces: _Rereadable, held: bytes, signature_stream: bytes) -> Verdict:
        def attempt() -> Verdict:
            key_stream = self._keys.ensure_public()
            self._send(pieces, to_sign=False)
            return self._verdict(held, key_stream or signature_stream)

        return self._run(attempt, pieces)

    def prepare(self) -> int:
        """Do the offline part of the loaded key's next signature; returns its cycles."""
        self._require_offline_signing()

        def attempt() -> int:
            self._keys.ensure_secret()
            return self._with_secret(lambda: self.client.prepare(os.urandom(NONCE_BYTES)))

        return self._run(attempt)

    def info(self) -> DeviceInfo:
        """Describe the firmware and the stored keys."""
        return self._run(lambda: describe(self.plan, self.client, self.client.info()))

    def provision(
        self, secret: BytesLike, key_id: BytesLike, force: bool = False, derived: Derived = "host"
    ) -> None:
        """Store a secret key for good. Replacing another key takes `force`."""
        key, its_id = as_bytes(secret, "a secret key"), as_bytes(key_id, "a key id")
        self._run(lambda: self._keys.provision(key, its_id, force, derived))

    def generate_key(self, force: bool = False) -> PublicKey:
        """Have the device make and keep a key whose secret half never leaves it. Replacing a key
        takes `force`."""
        keypair.require_support(self.plan, self.client)
        self.require_locked()
        with self.lock:
            replace = self._run(lambda: keypair.may_replace(self.client, force))
            self._run(self.client.pin.check)
            self._keys.forget_device_state()
            public = self._run(
                lambda: keypair.generate(self.plan, self.client, replace, self._progress)
            )
            if self.info().touch:
                # A trial signature would ask for a press, when it is too late to withhold it.
                self.public_key()
            else:
                keypair.confirm(public, lambda message: self.sign_provisioned(message).signature)
        return public

    def public_key(self) -> PublicKey:
        """Have the device compute the public half of the key that it keeps."""
        keypair.require_support(self.plan, self.client)
        return self._run(lambda: keypair.read(self.plan, self.client, self._progress))

    def erase(self) -> None:
        """Wipe the provisioned key and all that was derived from it, a check key, and the PIN.
        A token with a PIN that is blocked, or not given it, waits for its button."""
        with self.lock:
            self._keys.forget_device_state()
            self._run(self.client.erase)

    def sign_provisioned(self, message: MessageSource, key_id: BytesLike | None = None) -> Signed:
        """Sign with the provisioned key, which must have `key_id` if one is given."""
        if self.plan.sign_refusal:
            raise InputError(self.plan.sign_refusal)
        wanted = None if key_id is None else as_bytes(key_id, "a key id")
        pieces = _Rereadable(self._sendable(signable(message)))

        def attempt() -> Signed:
            self._require_provisioned(wanted)
            self._send(pieces)
            randomness = os.urandom(RANDOM_BYTES)
            work = self.client.sign_provisioned(randomness, self.scheme.signature_bytes)
            return self._signed(work)

        return self._run(attempt, pieces)

    def prepare_provisioned(self, refill: bool = False) -> int:
        """Do the offline part of the provisioned key's next signature; returns its cycles.

        With `refill` the device prepares again after each signature, while it is idle."""
        self._require_offline_signing()
        return self._run(
            lambda: self.client.prepare_provisioned(os.urandom(RANDOM_BYTES), bool(refill))
        )

    def _run(self, attempt: Callable[[], _Result], message: _Rereadable | None = None) -> _Result:
        with self.lock:
            return self._run_in_turn(attempt, message)

    def _run_in_turn(self, attempt: Callable[[], _Result], message: _Rereadable | None) -> _Result:
        resets = 0
        while True:
            try:
                self._wake()
                return attempt()
            except DeviceReset:
                resets += 1
                self._keys.forget_device_state()
                self.client.reconnect()
                is_spent = message is not None and message.is_spent
                if is_spent and self.holds_session_secret:
                    raise DeviceReset(_LENT_KEY_IS_GONE) from None
                if resets > _RESETS_SURVIVED or is_spent:
                    raise
            except Refused:
                self._keys.forget_device_state()
                raise
            except DeviceError:
                if self.simulator:
                    self.simulator.check()
                raise

    def _set_pin_once(self, pin: str | None, touch: bool | None) -> None:
        """Starting again could spend a try on the PIN that is gone."""
        try:
            self.client.pin.set(pin, touch)
        except DeviceReset:
            self.client.link.in_doubt = True
            raise DeviceError(
                f"the token on {self.port} was reset, and has either the old PIN or the new one; "
                "check its supply and run again"
            ) from None

    def _wake(self) -> None:
        """Find out what has become of the session before a message is touched: it may be a pipe."""
        link = self.client.link
        if link.in_doubt:
            self._keys.forget_device_state()
            self.client.reconnect()
        elif link.quiet_seconds > _SURELY_AWAKE_SECONDS:
            self.client.info()
        link.speed_up(self.client.work_seconds)

    def _with_secret(self, request: Callable[[], _Result]) -> _Result:
        """An idle device drops the session's key, but keeps the message that it has hashed."""
        vouches_for_message = self.client.pin.has_begun
        try:
            return request()
        except Refused as refusal:
            if refusal.status != Status.NO_KEY:
                raise
        if vouches_for_message:  # A second proof would not.
            raise DeviceReset(_LENT_KEY_IS_GONE)
        self._keys.forget_device_state()
        self._keys.ensure_secret()
        return request()

    def _require_offline_signing(self) -> None:
        if not self.plan.can_prepare:
            raise InputError(
                f"{self.scheme.name} has no offline signing on the device; "
                "use a UOV or MQ-Sign set that signs there"
            )
        if Feature.LACKS_OFFLINE in self.client.build.features:
            raise InputError(
                "this firmware's --cache leaves no room for offline signing; "
                "flash it with a smaller cache, or with --unchecked"
            )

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

    def _sendable(self, message: Message) -> Message:
        """Nobody can listen to a simulator of our own."""
        if self.simulator or not isinstance(self.client.link.port, Port):
            return message
        advice = 'use mqavr.prehash(message), or the target "host"'
        return without_secret_key(message, "the message", advice)

    def _send(self, message: Message, to_sign: bool = True) -> None:
        self.client.send_message(message, lambda n: self._progress("message", n, None), to_sign)

    def _signed(self, work: Work) -> Signed:
        if work.outcome != LIBRARY_OK:
            raise Refused(Status.FAULT)
        total = work.core_cycles + self.client.hash_cycles
        return Signed(work.signature, work.core_cycles, total, prepared=work.detail == 1)

    def _verdict(self, held: bytes, stream: bytes) -> Verdict:
        client = self.client
        what = "public key" if self.plan.layout.public_streamed else "signature"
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
            wire_seconds=wire_bytes * BITS_PER_BYTE / client.link.baud,
        )
