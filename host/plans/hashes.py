"""The message hashes, as firmware/c/core/hash/message.h holds them."""

from mqavr.plans.base import Macros
from mqavr.schemes.hashes import DaviesMeyer, MessageHash, Sha2

SHAKE_STATE_BYTES = 201
_DAVIES_MEYER_STATE_BYTES = 37


def sha2_state_bytes(bits: int) -> int:
    """Eight words of state, sixteen of block, and the counts."""
    return 24 * (4 if bits == 256 else 8) + 5


def message_bytes(hashing: MessageHash, salt_bytes: int) -> int:
    state = SHAKE_STATE_BYTES
    if isinstance(hashing, DaviesMeyer):
        state = _DAVIES_MEYER_STATE_BYTES
    elif isinstance(hashing, Sha2):
        state = sha2_state_bytes(hashing.bits)
    return state + salt_bytes + hashing.length


def hash_parameters(hashing: MessageHash) -> Macros:
    """With neither macro, the firmware takes SHAKE256."""
    if isinstance(hashing, DaviesMeyer):
        return {"MQ_HASH_DAVIES_MEYER": hashing.initial_state}
    return {"SHA2_BITS": hashing.bits} if isinstance(hashing, Sha2) else {}
