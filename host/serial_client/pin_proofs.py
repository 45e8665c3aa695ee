"""From a PIN to the proofs that a token takes. firmware/c/app/pin.c is the other side, and
docs/protocol.md explains the exchange."""

import hmac
import os
import unicodedata
from dataclasses import dataclass, field

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from mqavr.arguments import as_type
from mqavr.errors import InputError
from mqavr.files import is_text

HASH_BYTES = 16
EMPTY = bytes(HASH_BYTES)
NO_VERIFIER = b"\xff" * HASH_BYTES
LABEL_BYTES = 6
"""A label is scrypt's salt, and then the number of a one-time secret."""
TRIES = 8
COST_BITS = 17
"""scrypt's N is 2 to this power. No token records it, so it cannot change."""
_SALT_BYTES = 3
_LENGTHS = range(4, 257)


def normalized(pin: str) -> str:
    """The same PIN, whichever keyboard or editor it came through."""
    pin = unicodedata.normalize("NFC", as_type(pin, str, "a PIN")).lstrip("\ufeff").strip()
    if "\r" in pin or "\n" in pin:
        raise InputError("a PIN is one line, and this has more; the token was not asked")
    if not is_text(pin):
        raise InputError("the PIN is no text; give it in UTF-8; the token was not asked")
    if len(pin) not in _LENGTHS:
        raise InputError(
            f"a PIN has {_LENGTHS[0]} to {_LENGTHS[-1]} characters of any kind, not {len(pin)}; "
            "the token was not asked"
        )
    return pin


def _add(left: bytes, right: bytes) -> bytes:
    return (int.from_bytes(left, "big") ^ int.from_bytes(right, "big")).to_bytes(HASH_BYTES, "big")


def absorb(state: bytes, data: bytes) -> bytes:
    """Matyas, Meyer and Oseas's hash, of at least one block."""
    for start in range(0, len(data) or 1, HASH_BYTES):
        block = data[start : start + HASH_BYTES].ljust(HASH_BYTES, b"\0")
        state = _add(Cipher(algorithms.AES(state), modes.ECB()).encryptor().update(block), block)
    return state


def absorb_request(state: bytes, command: int, payload: bytes) -> bytes:
    """The payload includes the ticket."""
    return absorb(_add(state, bytes([command, len(payload)]).ljust(HASH_BYTES, b"\0")), payload)


def first_label() -> bytes:
    return os.urandom(LABEL_BYTES)


def next_label(label: bytes) -> bytes:
    number = int.from_bytes(label[_SALT_BYTES:], "little") + 1
    return label[:_SALT_BYTES] + number.to_bytes(8, "little")[: LABEL_BYTES - _SALT_BYTES]


@dataclass
class Pin:
    """A PIN, which is stretched once for each token and salt."""

    text: str = field(repr=False)
    _stretched: dict[bytes, bytes] = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.text = normalized(self.text)

    def secret(self, serial: bytes, label: bytes) -> bytes:
        """The one-time secret with this label."""
        salt = b"mqavr pin" + serial + label[:_SALT_BYTES]
        if salt not in self._stretched:
            scrypt = Scrypt(salt, length=32, n=1 << COST_BITS, r=8, p=1)
            self._stretched[salt] = scrypt.derive(self.text.encode())
        return hmac.digest(self._stretched[salt], label, "sha256")[:HASH_BYTES]


def password_of(secret: bytes, tries_left: int) -> bytes:
    """For a token that had so many before this try. The last try takes the secret itself."""
    for _ in range(tries_left - 1):
        secret = absorb(EMPTY, secret)
    return secret


def verifier_of(secret: bytes) -> bytes:
    return password_of(secret, TRIES + 1)


def proof(
    secret: bytes | None,
    tries_left: int,
    transcript: bytes,
    next_secret: bytes,
    label: bytes,
    permitted: bytes,
) -> bytes:
    """The payload of PIN_PROOF. `secret` is None for a token without a PIN. `label` is the next
    secret's, and `permitted` the hash of the request that may follow."""
    mask = absorb(NO_VERIFIER if secret is None else verifier_of(secret), transcript)
    bound = _add(verifier_of(next_secret), mask) + label + permitted
    password = EMPTY if secret is None else password_of(secret, tries_left)
    return bound + _add(password, absorb(mask, bound))
