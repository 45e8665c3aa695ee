"""A secret key under a passphrase: scrypt (RFC 7914) makes the key of ChaCha20-Poly1305."""

import secrets
import struct
import unicodedata
from collections.abc import Callable
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from mqavr.arguments import BytesLike, as_bytes
from mqavr.errors import InputError

Passphrase = str | BytesLike
PassphraseSource = Passphrase | Callable[[], Passphrase | list[str]] | None
"""A function is called only if the file needs a passphrase, and may return several to try."""

COST_BITS = 17
"""scrypt's N is 2 to this power, and a guess takes 1,024 N bytes of memory."""
_COST_BITS_READ = range(10, 21)
_BLOCK_SIZE = 8
_LINE_END = b"\r\n"
_PREFIX = struct.Struct("<B16s12s")
_TAG_BYTES = 16
OVERHEAD_BYTES = _PREFIX.size + _TAG_BYTES


def seal(secret: bytes, passphrase: Passphrase, header: bytes) -> bytes:
    """Encrypt a key. The tag covers the file's header too."""
    words = _encoded(passphrase).rstrip(_LINE_END)
    if not words:
        raise InputError("the passphrase is empty; give one, or keep the key without")
    salt, nonce = secrets.token_bytes(16), secrets.token_bytes(12)
    cipher = _cipher(words, COST_BITS, salt)
    return _PREFIX.pack(COST_BITS, salt, nonce) + cipher.encrypt(nonce, secret, header)


def unseal(sealed: bytes, source: PassphraseSource, header: bytes, label: str) -> bytes:
    cost_bits, salt, nonce = _PREFIX.unpack_from(sealed)
    if cost_bits not in _COST_BITS_READ:
        raise InputError(f"{label} asks for a scrypt cost of 2^{cost_bits}; upgrade mqavr")
    if source is None:
        raise InputError(f"{label} is encrypted; give its passphrase")
    given = source() if callable(source) else source
    passphrases = given if isinstance(given, list) else [given]
    exact = [_encoded(each) for each in passphrases]
    # Keys exist that were encrypted under a passphrase with its line end.
    for words in dict.fromkeys([*(each.rstrip(_LINE_END) for each in exact), *exact]):
        with suppress(InvalidTag):
            return _cipher(words, cost_bits, salt).decrypt(nonce, sealed[_PREFIX.size :], header)
    is_padded = exact[0].strip() != exact[0].strip(_LINE_END)
    hint = ", and mind the space at its start or end" * is_padded
    if b"\n" in exact[0].rstrip(_LINE_END):
        hint = ", with its first line alone if the key was encrypted from a file"
    raise InputError(f"wrong passphrase for {label}; try again{hint}")


def _encoded(passphrase: Passphrase) -> bytes:
    if isinstance(passphrase, str):
        # Keyboards differ in whether they send é as one character or as two.
        return unicodedata.normalize("NFC", passphrase).encode("utf-8", "surrogatepass")
    return as_bytes(passphrase, "a passphrase that is no str")


def _cipher(words: bytes, cost_bits: int, salt: bytes) -> ChaCha20Poly1305:
    scrypt = Scrypt(salt, length=32, n=1 << cost_bits, r=_BLOCK_SIZE, p=1)
    return ChaCha20Poly1305(scrypt.derive(words))
