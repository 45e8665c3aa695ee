"""How a salted message becomes the digest that is signed. docs/protocol.md specifies each way."""

import hashlib
from abc import ABC, abstractmethod
from itertools import chain

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mqavr.schemes.base import Message

_BLOCK_BYTES = 16
_LENGTH_BYTES = 8


class MessageHash(ABC):
    """Gives `length` bytes for the set called `name`."""

    def __init__(self, name: str, length: int) -> None:
        self.domain = name.encode() + b"\0"
        self.length = length

    @abstractmethod
    def digest(self, message: Message, salt: bytes) -> bytes: ...


class DaviesMeyer(MessageHash):
    """AES-128 keyed by the message. Its 128-bit state suits only the sets that claim 2^64."""

    @property
    def initial_state(self) -> bytes:
        return hashlib.shake_256(self.domain).digest(_BLOCK_BYTES)

    def digest(self, message: Message, salt: bytes) -> bytes:
        state, pending, total = self.initial_state, b"", 0
        for piece in chain(message, [salt]):
            total += len(piece)
            pending += piece
            whole = len(pending) - len(pending) % _BLOCK_BYTES
            state, pending = _compress(state, pending[:whole]), pending[whole:]
        zeros = bytes(-(total + 1 + _LENGTH_BYTES) % _BLOCK_BYTES)
        state = _compress(state, pending + b"\x80" + zeros + total.to_bytes(8, "little"))
        counters = range(1, 2 + self.length // _BLOCK_BYTES)
        blocks = (_compress(state, count.to_bytes(_BLOCK_BYTES, "little")) for count in counters)
        return b"".join(blocks)[: self.length]


class Shake256(MessageHash):
    def digest(self, message: Message, salt: bytes) -> bytes:
        state = hashlib.shake_256(self.domain)
        for piece in chain(message, [salt]):
            state.update(piece)
        return state.digest(self.length)


class Sha2(MessageHash):
    """The shortest of SHA-256, -384 and -512 that gives `length` bytes in two hashes. No domain."""

    @property
    def bits(self) -> int:
        return next(bits for bits in (256, 384, 512) if 3 * bits >= 16 * self.length)

    def digest(self, message: Message, salt: bytes) -> bytes:
        state = hashlib.new(f"sha{self.bits}")
        for piece in chain(message, [salt]):
            state.update(piece)
        first = state.digest()
        return (first + hashlib.new(state.name, first).digest())[: self.length]


def _compress(state: bytes, blocks: bytes) -> bytes:
    mode = modes.ECB()
    for start in range(0, len(blocks), _BLOCK_BYTES):
        cipher = Cipher(algorithms.AES(blocks[start : start + _BLOCK_BYTES]), mode)
        encrypted = int.from_bytes(cipher.encryptor().update(state), "little")
        state = (encrypted ^ int.from_bytes(state, "little")).to_bytes(_BLOCK_BYTES, "little")
    return state
