"""Where signing and verification run: the Python reference, the simulator or a board."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mqavr.chips import DEFAULT_CHIP, find_chip
from mqavr.errors import InputError
from mqavr.keys import Key, PublicKey, SecretKey
from mqavr.messages import MessageSource, as_message
from mqavr.plans import DEFAULT_OPTIONS, BuildOptions, Plan, plan_for
from mqavr.schemes.base import Message, Scheme

if TYPE_CHECKING:
    from mqavr.device import Device

HOST = "host"
SIMULATOR = "sim"


@dataclass(frozen=True)
class Cost:
    """What an operation took on the device, as docs/benchmark.md counts it."""

    cycles_core: int
    cycles_total: int
    cycles_key_check: int = 0
    wire_seconds: float = 0.0


class Target(ABC):
    """Signs and verifies with the keys of one set."""

    cost: Cost | None = None
    """Of the last operation; None on the host."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme

    def sign(self, key: SecretKey, message: MessageSource, salt: bytes | None = None) -> bytes:
        """Sign. With a given salt, every target returns the same signature."""
        self._check_key(key, SecretKey)
        if salt is None:
            salt = secrets.token_bytes(self.scheme.salt_bytes)
        if len(salt) != self.scheme.salt_bytes:
            raise InputError(
                f"a salt of {self.scheme.name} has {self.scheme.salt_bytes} bytes, not {len(salt)}"
            )
        return self._sign(key, as_message(message), salt)

    def verify(self, key: PublicKey, message: MessageSource, signature: bytes) -> bool:
        """Check a signature. One of the wrong length is invalid."""
        self._check_key(key, PublicKey)
        return self._verify(key, as_message(message), signature)

    def _check_key(self, key: Key, wanted: type[Key]) -> None:
        if not isinstance(key, wanted):
            raise InputError(f"a {wanted.__name__} is needed, not a {type(key).__name__}")
        if key.set_name != self.scheme.name:
            raise InputError(f"the key is of {key.set_name}, the target of {self.scheme.name}")

    @abstractmethod
    def _sign(self, key: SecretKey, message: Message, salt: bytes) -> bytes: ...

    @abstractmethod
    def _verify(self, key: PublicKey, message: Message, signature: bytes) -> bool: ...


class HostTarget(Target):
    """The Python reference."""

    def _sign(self, key: SecretKey, message: Message, salt: bytes) -> bytes:
        return self.scheme.sign(key.data, message, salt)

    def _verify(self, key: PublicKey, message: Message, signature: bytes) -> bool:
        return self.scheme.verify(key.data, message, signature)


class DeviceTarget(Target):
    """A chip, simulated or not. A key is sent when it is first used; the provisioned one stays."""

    def __init__(self, device: "Device") -> None:
        super().__init__(device.scheme)
        self.device = device
        self.plan = device.plan
        self._loaded: Key | None = None

    def load(self, key: Key, seed_only: bool = False) -> None:
        """Put a key on the device, unless it is there. `seed_only` leaves out derived data."""
        if self._loaded == key and not seed_only:
            return
        # The two kinds may share flash, so only the last one is known to be there.
        self._loaded = None
        if key.kind == "public":
            self.device.load_public(key.data, key.key_id)
        else:
            self.device.load_secret(key.data, key.key_id, "none" if seed_only else "host")
        self._loaded = key

    def _sign(self, key: SecretKey, message: Message, salt: bytes) -> bytes:
        self.load(key)
        signed = self.device.sign(message, salt)
        self.cost = Cost(signed.cycles_core, signed.cycles_total)
        return signed.signature

    def _verify(self, key: PublicKey, message: Message, signature: bytes) -> bool:
        self.load(key)
        verdict = self.device.verify(message, signature)
        self.cost = Cost(
            verdict.cycles_core,
            verdict.cycles_total,
            verdict.cycles_key_check,
            verdict.wire_seconds,
        )
        return verdict.valid


@contextmanager
def connect(
    set_name: str | Scheme | Plan,
    target: str = HOST,
    *,
    options: BuildOptions = DEFAULT_OPTIONS,
    chip: str = DEFAULT_CHIP.name,
    baud: int | None = None,
    trace: Callable[[str], None] | None = None,
    progress: Callable[[str, int, int | None], None] | None = None,
) -> Iterator[Target]:
    """Open "host", "sim", "auto", a port or a pyserial URL, for a set.

    `chip` and `options` choose the simulator's firmware; a `Plan` holds its own."""
    plan = set_name if isinstance(set_name, Plan) else plan_for(set_name, find_chip(chip), options)
    if target == HOST:
        yield HostTarget(plan.scheme)
        return
    from mqavr.device import open_device  # the host needs no serial library

    with open_device(plan, target, baud=baud, trace=trace, progress=progress) as device:
        yield DeviceTarget(device)


def refuse_on_device(refusal: str | None, target: str) -> None:
    """Pass on why a device cannot do something, before any firmware is built for it."""
    if refusal and target != HOST:
        raise InputError(refusal)


def sign(
    key: SecretKey, message: MessageSource, salt: bytes | None = None, target: str = HOST
) -> bytes:
    """Open a target and sign one message."""
    refuse_on_device(plan_for(key.scheme).sign_refusal, target)
    with connect(key.scheme, target) as signer:
        return signer.sign(key, message, salt)


def verify(key: PublicKey, message: MessageSource, signature: bytes, target: str = HOST) -> bool:
    """Open a target and check one signature."""
    refuse_on_device(plan_for(key.scheme).verify_refusal, target)
    with connect(key.scheme, target) as verifier:
        return verifier.verify(key, message, signature)
