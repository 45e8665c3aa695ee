"""What the AES unit draws from a secret seed: vinegar, and the coefficients of a seed key."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mqavr.field_tables import VALUE_OF_CODE
from mqavr.gf import Elements, elements

CENTRAL, MIXING = 0, 1
"""The two streams of a seed."""

_FOR_MESSAGE = 1
_BLOCK_BYTES = 16


def vinegar(seed: bytes, attempt: int, salt: bytes, digest: bytes, count: int) -> Elements:
    """A CBC-MAC of what is being signed, continued with each block's number."""
    key = algorithms.AES(seed[16:])
    text = bytes([_FOR_MESSAGE, attempt]) + salt + digest
    text += bytes(-len(text) % _BLOCK_BYTES)
    mac = Cipher(key, modes.CBC(seed[:16])).encryptor().update(text)[-_BLOCK_BYTES:]
    numbers = range(1 + count // _BLOCK_BYTES)
    blocks = b"".join(bytes([mac[0] ^ number]) + mac[1:] for number in numbers)
    return elements(Cipher(key, modes.ECB()).encryptor().update(blocks)[:count])


def coefficients(seed: bytes, stream: int, count: int) -> Elements:
    """AES-128 in output-feedback mode, each byte standing for 0 or for that power of 3."""
    initial = bytes([seed[16] ^ stream]) + seed[17:]
    # Encrypting zeros in CBC mode feeds each output back.
    cipher = Cipher(algorithms.AES(seed[:16]), modes.CBC(initial))
    drawn = cipher.encryptor().update(bytes(count + -count % _BLOCK_BYTES))
    return VALUE_OF_CODE[elements(drawn[:count])]
