"""MAYO on a chip. firmware/c/schemes/mayo/params.h describes the same layouts."""

from dataclasses import replace

from mqavr.chips import KB, Chip
from mqavr.gf import GF16, zeros
from mqavr.plans.base import DeviceSecret, Macros, Plan
from mqavr.plans.hashes import SHAKE_STATE_BYTES
from mqavr.plans.mayo_memory import Workspaces
from mqavr.plans.options import BuildOptions
from mqavr.plans.room import runs_application
from mqavr.schemes.base import SEED_BYTES
from mqavr.schemes.mayo import Mayo, reference
from mqavr.schemes.mayo.parameters import PUBLIC_SEED_BYTES, packed_bytes, triangle

_UNIT_STREAM_BYTES, _SOFTWARE_STREAM_BYTES = 140, 258
"""The stream's state, and some stack."""
_PORTABLE_STACK_BYTES = 100
"""The C twins reach this much deeper."""
_HASH_STACK_BYTES = 120
"""The serial application's reserve covers the hash's stack. The library's lacks this much."""
_LEVEL_1_SEED_AND_DIGEST_BYTES = 24 + 32
"""The reserve suits level I. At a higher one, it is widened by as much as these grow."""
_MORE_CODE_BYTES = 16 * KB
"""What the serial application takes beyond other schemes', on a chip large enough to sign."""
_SPARE_RAM, _SPARE_RAM_HARDENED = 200, 900
"""A faster way is taken only if it leaves this much. The hardened build needs most of that."""


class MayoPlan(Plan):
    """With a cache, signing stores the last words of P1, and verification those of P1 and P2."""

    folder = "mayo"
    offers_compact = True
    offers_hardened = True
    offers_cache = True
    secret_flash_optional = True
    table_bytes = 0
    scheme: Mayo

    def __init__(self, scheme: Mayo, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        if self.room.key_flash > 64 * KB:
            self.room = replace(self.room, key_flash=self.room.key_flash - _MORE_CODE_BYTES)
        self._p = p = scheme.parameters
        self._sizes = Workspaces(p)
        self.message_bytes = SHAKE_STATE_BYTES + p.seed_bytes + p.digest_bytes
        self._overhead_bytes = _UNIT_STREAM_BYTES if chip.aes else _SOFTWARE_STREAM_BYTES
        self._overhead_bytes += _PORTABLE_STACK_BYTES * options.portable
        self._overhead_bytes += _HASH_STACK_BYTES * (not runs_application(chip))
        self._overhead_bytes += p.seed_bytes + p.digest_bytes - _LEVEL_1_SEED_AND_DIGEST_BYTES
        self._plan_signing()
        self._plan_verifying()

    def _plan_signing(self) -> None:
        p, sizes = self._p, self._sizes
        uncached = sizes.oil + p.v * p.o * p.word_bytes
        self.sign_cached_words = self._cached_words(uncached, triangle(p.v))
        self.secret_flash_bytes = uncached + self.sign_cached_words * p.word_bytes
        self._products_in_sram = not self.options.compact and self._fits(sizes.signer(True))
        self.sign_workspace_bytes = sizes.signer(self._products_in_sram) + self._overhead_bytes

    def _plan_verifying(self) -> None:
        p, sizes = self._p, self._sizes
        self.verify_cached_words = self._cached_words(p.public_bytes, p.drawn_words)
        self.public_layout_bytes = p.public_bytes + self.verify_cached_words * p.word_bytes

        # With few vectors the AES unit sets the pace, and room for two long rows keeps it busy.
        unit_sets_pace = self.chip.aes and p.k < 8 and self._fits(sizes.sorting_verifier(2))
        self._paired_rows = 2 if unit_sets_pace else p.n // 2
        self._chunk_words = 16 if self._fits(sizes.chunk_verifier(16)) else 8
        compact = self.options.compact or not runs_application(self.chip)
        self._sorts = not compact and self._fits(sizes.sorting_verifier(self._paired_rows))
        if compact:
            needed = sizes.compact_verifier()
        elif self._sorts:
            needed = sizes.sorting_verifier(self._paired_rows)
        else:
            needed = sizes.chunk_verifier(self._chunk_words)
        self.verify_workspace_bytes = needed + self._overhead_bytes

    def _fits(self, workspace_bytes: int) -> bool:
        spare = _SPARE_RAM_HARDENED if self.options.hardened else _SPARE_RAM
        needed = self.ram_beside_workspace + workspace_bytes + self._overhead_bytes
        return needed + spare <= self.chip.sram

    def _cached_words(self, uncached_bytes: int, most: int) -> int:
        room = min(self.options.cache, self.room.key_flash - uncached_bytes)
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

    def choices(self) -> Macros:
        return {
            "MAYO_SIGN_CACHED_WORDS": self.sign_cached_words,
            "MAYO_VERIFY_CACHED_WORDS": self.verify_cached_words,
            "MAYO_SRAM_PRODUCTS": self._products_in_sram,
            "MAYO_SORTING_VERIFIER": self._sorts,
            "MAYO_PAIRED_ROWS": self._paired_rows,
            "MAYO_VERIFY_CHUNK_WORDS": self._chunk_words,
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
