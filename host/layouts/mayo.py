"""MAYO on a chip. firmware/c/schemes/mayo/params.h describes the same layouts."""

from mqavr.chips import KB, Chip
from mqavr.gf import GF16, zeros
from mqavr.layouts.base import DeviceSecret, KeyLayout, LayoutOptions, Macros
from mqavr.schemes import check_key
from mqavr.schemes.base import SEED_BYTES
from mqavr.schemes.mayo import Mayo, reference, short_words
from mqavr.schemes.mayo.parameters import PUBLIC_SEED_BYTES, packed_bytes, triangle

_MORE_CODE_BYTES = 16 * KB
"""What this layout sets aside for code beyond other schemes', on a chip large enough to sign."""
_SLOT_ENDS_BYTES = 2 * KB
"""For the slots' headers, and what they leave of their last pages."""


class MayoLayout(KeyLayout):
    """With a cache, signing stores the last words of P1, and verification those of P1 and P2."""

    folder = "mayo"
    takes_cache = True
    secret_flash_optional = True
    scheme: Mayo

    def __init__(self, scheme: Mayo, chip: Chip, options: LayoutOptions) -> None:
        super().__init__(scheme, chip, options)
        if self.key_flash > 64 * KB:
            self.key_flash -= _MORE_CODE_BYTES
        self._p = p = scheme.parameters
        self._free_columns = p.k * p.o - p.m
        self._oil_bytes = PUBLIC_SEED_BYTES + p.o * packed_bytes(p.v)
        uncached = self._oil_bytes + p.v * p.o * p.word_bytes
        self.sign_cached_words = self._cached_words(uncached, triangle(p.v))
        self.secret_flash_bytes = uncached + self.sign_cached_words * p.word_bytes
        self.verify_cached_words = self._cached_words(p.public_bytes, p.drawn_words)
        self.public_bytes = p.public_bytes + self.verify_cached_words * p.word_bytes
        self.takes_check_key = short_words.pays(p)
        if options.check_bits and self.takes_check_key:
            self.public_bytes = check_key.check_key_bytes(scheme, options.check_bits)
        elif options.checked and not options.check_bits:
            self._add_sign_check()

    def _add_sign_check(self) -> None:
        """With one free column a signer checks itself by short words, and with none by the public
        key. If three separate slots leave that key no room, a session's key shares the provisioned
        key's."""
        p, secret, public = self._p, self.secret_flash_bytes, self.public_bytes
        needed = 0 if self._free_columns else public
        if self.takes_check_key and self._free_columns == 1:
            bits = check_key.SIGN_CHECK_BITS
            needed = self._oil_bytes + short_words.key_bytes(p, p.drawn_words, bits)
        larger, two_slots = max(secret, public), secret + public + _SLOT_ENDS_BYTES
        arrangements = (2 * secret + public, secret + larger, secret + public)
        room = self.key_flash + _SLOT_ENDS_BYTES
        slots = next((size for size in arrangements if size <= room), larger) + _SLOT_ENDS_BYTES
        if slots + needed <= self.key_flash:
            self.sign_check_bytes = needed
        elif needed and two_slots + max(needed, secret) <= self.key_flash:
            self.sign_check_bytes, self.key_flash = needed, two_slots
        if not self._free_columns:
            self.public_check_bytes = self.sign_check_bytes

    def sign_check_key(self, secret: bytes) -> bytes:
        if not self.sign_check_bytes:
            return b""
        if not self._free_columns:
            return self.device_public(self.scheme.derive_public(secret))
        return self._oil(secret) + check_key.make_sign_check_key(self.scheme, secret)

    def _cached_words(self, uncached_bytes: int, most: int) -> int:
        room = min(self.options.cache, self.key_flash - uncached_bytes)
        return min(max(0, room) // self._p.word_bytes, most)

    def parameters(self) -> Macros:
        p = self._p
        return {
            "MAYO_N": p.n,
            "MAYO_M": p.m,
            "MAYO_O": p.o,
            "MAYO_K": p.k,
            "MAYO_SEED_BYTES": p.seed_bytes,
            "MAYO_DIGEST_BYTES": p.digest_bytes,
            "MAYO_MODULUS": sum(digit << 4 * power for power, digit in enumerate(p.modulus)),
        }

    def _oil(self, secret: bytes) -> bytes:
        """The public seed, and the columns of O."""
        p = self._p
        public_seed, oil = reference.expand_seed(p, secret)
        columns = zeros(p.o, 2 * packed_bytes(p.v))
        columns[:, : p.v] = oil.T
        return public_seed + GF16.pack(columns)

    def device_secret(self, secret: bytes) -> DeviceSecret:
        p, oil = self._p, self._oil(secret)
        linear = GF16.pack(reference.linear_matrix(p, secret))
        cache = self._last_words(oil[:PUBLIC_SEED_BYTES], triangle(p.v), self.sign_cached_words)
        return DeviceSecret(secret.ljust(SEED_BYTES, b"\0"), oil + linear + cache)

    def device_public(self, public: bytes) -> bytes:
        if self.options.check_bits:
            return check_key.make_check_key(self.scheme, public, self.options.check_bits)
        public_seed, p3 = public[:PUBLIC_SEED_BYTES], public[PUBLIC_SEED_BYTES:]
        cache = self._last_words(public_seed, self._p.drawn_words, self.verify_cached_words)
        return public_seed + cache + p3

    def _last_words(self, public_seed: bytes, end: int, count: int) -> bytes:
        stream = reference.draw_words(self._p, end, public_seed)
        return stream[(end - count) * self._p.word_bytes :]
