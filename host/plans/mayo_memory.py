"""The sizes of MAYO's workspaces, as firmware/c/schemes/mayo/types.h lays them out."""

from dataclasses import dataclass

from mqavr.plans.hashes import SHAKE_STATE_BYTES
from mqavr.schemes.mayo.parameters import PUBLIC_SEED_BYTES, Parameters, packed_bytes, triangle

_PRODUCT_TABLE_BYTES = 16 * 256 + 255
"""With room to begin at a page."""


@dataclass(frozen=True)
class Workspaces:
    """All sizes are in bytes."""

    p: Parameters

    @property
    def oil(self) -> int:
        return PUBLIC_SEED_BYTES + self.p.o * packed_bytes(self.p.v)

    def signer(self, products_in_sram: bool) -> int:
        p = self.p
        first_pass = self._form + self._vectors(p.k, p.v) + 2 * self._chunk(16)
        first_pass += _PRODUCT_TABLE_BYTES * products_in_sram
        buffers = max(2 * self._chunk(p.o), self._form + 2 * self._chunk(4))
        system = max(p.k * p.o + 1, triangle(p.o)) * self._sum
        solving = buffers + self._vectors(max(p.k, p.o), p.v) + self.oil + system
        return packed_bytes(p.k * p.o) + max(first_pass, solving)

    def sorting_verifier(self, paired_rows: int) -> int:
        """With its sums, as far as they reach deeper into the stack than the hash does."""
        p = self.p
        words = max(2 * (p.n - paired_rows) - 1, p.n + 2) + 3 * self._has_gaps
        sums = max(0, (1 + p.k) * self._sum - 150)
        return p.k * (p.n + 48) + self._form + self._chunk(words) + sums

    def chunk_verifier(self, chunk_words: int) -> int:
        buffers = max(self._hashing, 2 * self._chunk(chunk_words))
        return self._vectors(self.p.k, self.p.n) + self._form + buffers

    def compact_verifier(self) -> int:
        """With its buffer, as far as that reaches deeper into the stack than the hash does."""
        return max(self._hashing, self.p.k * self._sum + 4 * self._whip) + 200

    @property
    def _sum(self) -> int:
        return -(-self.p.word_bytes // 4) * 4

    @property
    def _whip(self) -> int:
        return self.p.word_bytes + triangle(self.p.k) // 2 + 1

    @property
    def _form(self) -> int:
        return 2 * self._whip + self.p.k * self._sum + 3 * triangle(self.p.k)

    @property
    def _hashing(self) -> int:
        return SHAKE_STATE_BYTES + self.p.word_bytes + 32

    @property
    def _has_gaps(self) -> bool:
        """Words that do not end with an AES block are drawn with a part of one at either end."""
        return self.p.word_bytes % 16 != 0

    def _chunk(self, words: int) -> int:
        return words * self.p.word_bytes + 30 * self._has_gaps

    def _vectors(self, count: int, columns: int) -> int:
        """Their scalars and their sums. The kernel takes them in groups of four or five."""
        lanes = 4 if self.p.k % 5 else 5
        slots = -(-count // lanes) * lanes
        return slots * columns + (1 + slots) * self._sum
