"""MAYO on a chip. firmware/c/schemes/mayo/params.h and types.h have the same layouts and sizes."""

from mqavr.chips import KB, Chip
from mqavr.gf import GF16, zeros
from mqavr.plans.base import DeviceSecret, Macros, Plan
from mqavr.plans.hashes import SHAKE_STATE_BYTES
from mqavr.plans.options import BuildOptions
from mqavr.plans.room import runs_application
from mqavr.schemes.base import SEED_BYTES
from mqavr.schemes.mayo import Mayo, reference
from mqavr.schemes.mayo.parameters import PUBLIC_SEED_BYTES, packed_bytes, triangle

_PRODUCT_TABLE_BYTES = 16 * 256
_UNIT_STREAM_BYTES, _SOFTWARE_STREAM_BYTES = 38, 198
_KEPT_FOR_CODE = 4 * KB + 32
"""With its table of products, the serial application reaches this far into the key region."""


class MayoPlan(Plan):
    """With a cache, signing stores the last words of P1, and verification those of P1 and P2."""

    folder = "mayo"
    offers_compact = True
    offers_hardened = True
    offers_cache = True
    table_bytes = 0
    scheme: Mayo

    def __init__(self, scheme: Mayo, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        self._p = p = scheme.parameters
        self.message_bytes = SHAKE_STATE_BYTES + p.seed_bytes + p.digest_bytes
        self.compact = options.compact or not runs_application(chip)
        """The verifier is the small one, which a chip of 2 KB gets unasked."""
        self._stream_bytes = _UNIT_STREAM_BYTES if chip.aes else _SOFTWARE_STREAM_BYTES
        self._lanes = 4 if p.k % 5 else 5
        self._sum_bytes = -(-p.word_bytes // 4) * 4
        self._whip_bytes = p.word_bytes + triangle(p.k) // 2 + 1
        self._form_bytes = 2 * self._whip_bytes + p.k * self._sum_bytes + 3 * triangle(p.k)
        self._plan_signing()
        self._plan_verifying()

    def _plan_signing(self) -> None:
        p = self._p
        oil_bytes = PUBLIC_SEED_BYTES + p.o * packed_bytes(p.v)
        uncached = oil_bytes + p.v * p.o * p.word_bytes
        self.sign_cached_words = self._cached_words(uncached, triangle(p.v))
        self.secret_flash_bytes = uncached + self.sign_cached_words * p.word_bytes
        self.secret_flash_optional = True
        slots = self._slots(max(p.k, p.o))
        self.sign_workspace_bytes = (
            oil_bytes
            + packed_bytes(p.k * p.o)
            + slots * p.v
            + (1 + slots) * self._sum_bytes
            + max(2 * self._chunk_bytes(p.o), self._form_bytes + 2 * self._chunk_bytes(4))
            + max(p.k * p.o + 1, triangle(p.o)) * self._sum_bytes
            + self._stream_bytes
        )

    def _plan_verifying(self) -> None:
        p = self._p
        self.verify_cached_words = self._cached_words(p.public_bytes, p.drawn_words)
        self.public_layout_bytes = p.public_bytes + self.verify_cached_words * p.word_bytes
        hashing = SHAKE_STATE_BYTES + p.word_bytes + 32
        if self.compact:
            needed = max(hashing, p.k * self._sum_bytes + 4 * self._whip_bytes) + 450
        else:
            slots = self._slots(p.k)
            buffers = 2 * self._chunk_bytes(8 if self.room.sram <= 128 * p.word_bytes else 16)
            needed = slots * p.n + (1 + slots) * self._sum_bytes + self._form_bytes
            needed += max(hashing, buffers)
            if self.room.sram >= (8 if p.k == 5 else 16) * KB:
                needed += _PRODUCT_TABLE_BYTES + 255
        self.verify_workspace_bytes = needed + self._stream_bytes

    def _cached_words(self, uncached_bytes: int, most: int) -> int:
        room = min(self.options.cache, self.room.key_flash - _KEPT_FOR_CODE - uncached_bytes)
        return min(max(0, room) // self._p.word_bytes, most)

    def _slots(self, vectors: int) -> int:
        """The kernel takes vectors in whole groups."""
        return -(-vectors // self._lanes) * self._lanes

    def _chunk_bytes(self, words: int) -> int:
        """Words that do not end with an AES block need room for a part of one at either end."""
        return words * self._p.word_bytes + (30 if self._p.word_bytes % 16 else 0)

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

    def choices(self) -> Macros:
        return {
            "MAYO_SIGN_CACHED_WORDS": self.sign_cached_words,
            "MAYO_VERIFY_CACHED_WORDS": self.verify_cached_words,
        }

    def _lay_out_secret(self, secret: bytes) -> DeviceSecret:
        p = self._p
        public_seed, oil = reference.expand_seed(p, secret)
        columns = zeros(p.o, 2 * packed_bytes(p.v))
        columns[:, : p.v] = oil.T
        linear = GF16.pack(reference.linear_matrix(p, secret))
        cache = self._last_words(public_seed, triangle(p.v), self.sign_cached_words)
        flash = public_seed + GF16.pack(columns) + linear + cache
        return DeviceSecret(secret.ljust(SEED_BYTES, b"\0"), flash)

    def device_public(self, public: bytes) -> bytes:
        public_seed, p3 = public[:PUBLIC_SEED_BYTES], public[PUBLIC_SEED_BYTES:]
        cache = self._last_words(public_seed, self._p.drawn_words, self.verify_cached_words)
        return public_seed + cache + p3

    def _last_words(self, public_seed: bytes, end: int, count: int) -> bytes:
        stream = reference.draw_words(self._p, end, public_seed)
        return stream[(end - count) * self._p.word_bytes :]
