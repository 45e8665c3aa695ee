"""How a salted message becomes the target of a signature. docs/protocol.md specifies each way."""

import hashlib
from abc import ABC, abstractmethod
from itertools import chain

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mqavr.schemes.base import Firmware, Message

_BLOCK_BYTES = 16
_LENGTH_BYTES = 8


class MessageHash(ABC):
    """Gives `length` bytes for the set called `name`."""

    def __init__(self, name: str, length: int) -> None:
        self.domain = name.encode() + b"\0"
        self.length = length

    @abstractmethod
    def digest(self, message: Message, salt: bytes) -> bytes: ...

    @abstractmethod
    def _firmware(self) -> Firmware: ...

    def firmware(self) -> Firmware:
        return self._firmware() + Firmware(defines={"MQ_DIGEST_BYTES": self.length})


class DaviesMeyer(MessageHash):
    """AES-128 keyed by the message. Its 128-bit state suits only the sets that claim 2^64."""

    @property
    def _initial_state(self) -> bytes:
        return hashlib.shake_256(self.domain).digest(_BLOCK_BYTES)

    def digest(self, message: Message, salt: bytes) -> bytes:
        state, pending, total = self._initial_state, b"", 0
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

    def _firmware(self) -> Firmware:
        return Firmware(
            sources=("core/hash/message_davies_meyer.c",),
            defines={"MQ_HASH_DAVIES_MEYER": 1},
            tables={"mqavr_hash_domain": self._initial_state},
        )


class Shake256(MessageHash):
    def digest(self, message: Message, salt: bytes) -> bytes:
        state = hashlib.shake_256(self.domain)
        for piece in chain(message, [salt]):
            state.update(piece)
        return state.digest(self.length)

    def _firmware(self) -> Firmware:
        return Firmware(
            sources=("core/hash/message_shake256.c", "core/hash/shake256.c"),
            kernels=("mqavr_keccak_f1600",),
        )


class Sha2(MessageHash):
    """The shortest of SHA-256, -384 and -512 that gives `length` bytes in two hashes. No domain."""

    @property
    def _bits(self) -> int:
        return next(bits for bits in (256, 384, 512) if 3 * bits >= 16 * self.length)

    def digest(self, message: Message, salt: bytes) -> bytes:
        state = hashlib.new(f"sha{self._bits}")
        for piece in chain(message, [salt]):
            state.update(piece)
        first = state.digest()
        return (first + hashlib.new(state.name, first).digest())[: self.length]

    def _firmware(self) -> Firmware:
        return Firmware(
            sources=("core/hash/message_sha2.c", "core/hash/sha2.c"),
            kernels=("mqavr_sha2_compress",),
            defines={"SHA2_BITS": self._bits},
        )


def _compress(state: bytes, blocks: bytes) -> bytes:
    mode = modes.ECB()
    for start in range(0, len(blocks), _BLOCK_BYTES):
        cipher = Cipher(algorithms.AES(blocks[start : start + _BLOCK_BYTES]), mode)
        encrypted = int.from_bytes(cipher.encryptor().update(state), "little")
        state = (encrypted ^ int.from_bytes(state, "little")).to_bytes(_BLOCK_BYTES, "little")
    return state
