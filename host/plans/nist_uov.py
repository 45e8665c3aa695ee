"""NIST UOV on a chip: what lies in flash, and what the AES unit draws."""

from dataclasses import replace

import numpy as np

from mqavr.chips import DEFAULT_CHIP, Chip
from mqavr.field_tables import GF16_PAIRS
from mqavr.gf import Elements, elements, zeros
from mqavr.plans import matrices
from mqavr.plans.base import DeviceSecret, Macros
from mqavr.plans.check_keys import CheckedMap, ChecksSignatures
from mqavr.plans.hashes import SHAKE_STATE_BYTES
from mqavr.plans.options import BuildOptions
from mqavr.plans.public_map import LinkedMap, PublicMap, dense_map
from mqavr.plans.room import Room
from mqavr.plans.streams import stream_ram
from mqavr.schemes import check_key, quadratic
from mqavr.schemes.nist_uov import NistUov
from mqavr.schemes.nist_uov.reference import PUBLIC_SEED_BYTES

_KEPT_FOR_CODE = 5 * 1024
"""What a cache leaves of the flash for keys, so that the application keeps its fastest kernels."""
_KEPT_FOR_CODE_ON_A1, _MOST_MONOMIALS_ON_A1 = 544, 2646
"""ATxmega128A1 devices in use have their keys laid out by these limits."""
_COLUMN_DRAWING_CODE_BYTES = 2 * 1024
"""What the application no longer needs once all columns are cached. The rows of P1 get it."""
_SIGNER_CODE_BYTES = 8 * 1024
"""What a check key gains where the build leaves signing out."""
_SPARE_RAM = 512
"""Left to the application where the verifier could use it all."""
_BUCKETS = 31
_PORTABLE_STACK_BYTES = 256
"""Keccak in C keeps its frame on the stack."""


class NistUovPlan(ChecksSignatures):
    """With a cache, signing stores the last columns of S and, once it has them all, the last rows
    of P1; verification stores the last rows of P1 and P2. An expanded public key has no seed to
    draw from, and is stored or streamed whole."""

    folder = "nist_uov"
    offers_prepare = True
    offers_check_key = True
    scheme: NistUov

    def __init__(self, scheme: NistUov, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        self._uov = uov = scheme.uov
        self.message_bytes = SHAKE_STATE_BYTES + scheme.salt_bytes + uov.entry_bytes
        self.table_bytes += stream_ram(chip)
        self._as_on_a1 = self.room == Room.of(DEFAULT_CHIP)
        kept = _KEPT_FOR_CODE_ON_A1 if self._as_on_a1 else _KEPT_FOR_CODE
        self._cache_flash = self.room.key_flash - kept
        self._make_room_for_check_key()
        self._plan_signing()
        self._plan_verifying()
        self._plan_sign_check()
        self.offers_cache = not self.sign_shortfall()
        self.offers_hardened = not self.public_streamed

    def _make_room_for_check_key(self) -> None:
        """A check key that exceeds the flash for keys takes the signer's too. The scheme's
        params.h has the same rule."""
        needed = check_key.check_key_bytes(self.scheme, self.options.check_bits)
        widened = self.room.key_flash + _SIGNER_CODE_BYTES
        self._displaces_signer = self.room.key_flash < needed <= widened
        if self._displaces_signer:
            self.room = replace(self.room, key_flash=widened)

    def sign_shortfall(self) -> str | None:
        if not self._displaces_signer:
            return super().sign_shortfall()
        return (
            f"a check key of {self.name} takes {self.public_layout_bytes:,} bytes of flash, which "
            f"leaves the {self.chip.title} no room for the signing code; beside that it has "
            f"{self.room.key_flash - _SIGNER_CODE_BYTES:,} for keys"
        )

    def _plan_signing(self) -> None:
        uov, entry = self._uov, self._uov.entry_bytes
        column_bytes = matrices.linear_bytes(uov.v, entry)
        uncached = PUBLIC_SEED_BYTES + uov.v * uov.m
        uncached += matrices.linear_bytes(uov.m, uov.bytes_of(uov.v))
        room = max(0, min(self.options.cache, self._cache_flash - uncached))
        added_by_column = column_bytes - uov.v  # it needs no oil vector
        self.cached_columns = min(room // added_by_column, uov.m)
        self.secret_flash_bytes = uncached + self.cached_columns * added_by_column
        if self.cached_columns == uov.m:
            room = min(self.options.cache, room + _COLUMN_DRAWING_CODE_BYTES)
        room -= uov.m * added_by_column
        fitting = (r for r in range(uov.v + 1) if matrices.quadratic_bytes(r, entry) <= room)
        self.cached_rows = max(fitting, default=0)
        self.secret_flash_bytes += matrices.quadratic_bytes(self.cached_rows, entry)
        self.secret_flash_optional = not self.options.cache
        vectors = 2 + uov.bytes_of(uov.v) + entry + uov.v + 1 + uov.m + 1
        self.sign_workspace_bytes = vectors + uov.n * entry
        self.sign_workspace_bytes += _PORTABLE_STACK_BYTES * self.options.portable

    def _public_map(self) -> PublicMap:
        uov, entry = self._uov, self._uov.entry_bytes
        beside = self.ram_beside_workspace + uov.n
        if self.options.check_bits:
            return CheckedMap(uov.n, entry, self, beside)
        flash = self._cache_flash - PUBLIC_SEED_BYTES
        most_monomials = min(uov.p3_bytes + self.options.cache, flash) // entry
        if self._as_on_a1:
            most_monomials = min(most_monomials, _MOST_MONOMIALS_ON_A1)
        sizes = range(uov.m, uov.n + 1)
        fitting = (size for size in sizes if quadratic.monomial_count(size) <= most_monomials)
        variables = uov.n if self.scheme.expanded else max(fitting, default=uov.m)
        beside += self._bucket_bytes + _SPARE_RAM
        return dense_map(variables, entry, self, beside, other_ram=2 * uov.n)

    @property
    def _bucket_bytes(self) -> int:
        """`nist_sorted_rows` in the firmware."""
        return _BUCKETS * self._uov.entry_bytes + 8

    def _plan_verifying(self) -> None:
        uov = self._uov
        self.public_map = self._public_map()
        self._seed_bytes = PUBLIC_SEED_BYTES if self.public_map.variables < uov.n else 0
        self.public_layout_bytes = self._seed_bytes + self.public_map.size
        self.public_streamed = self.public_map.streamed
        self.verify_workspace_bytes = uov.n + self.public_map.ram
        self.offers_compact = isinstance(self.public_map, LinkedMap | CheckedMap)
        draws_beside_flash = self._seed_bytes > 0 and not self.public_streamed
        with_buckets = self.verify_ram + self._bucket_bytes <= self.chip.sram
        self._sorts_rows = draws_beside_flash and with_buckets and not self.options.compact
        self.verify_workspace_bytes += self._bucket_bytes * self._sorts_rows

    def parameters(self) -> Macros:
        uov = self._uov
        return {"NIST_FIELD_BITS": uov.field.bits, "NIST_VINEGAR": uov.v, "NIST_OIL": uov.m}

    def choices(self) -> Macros:
        return {
            "NIST_CACHED_COLUMNS": self.cached_columns,
            "NIST_CACHED_ROWS": self.cached_rows,
            "NIST_CACHED_ROWS_BYTES": matrices.quadratic_bytes(
                self.cached_rows, self._uov.entry_bytes
            ),
            "NIST_SORTS_ROWS": self._sorts_rows,
            "MQ_OFFERS_DERIVE": self.secret_flash_optional,
            "PUBLIC_MAP_VARIABLES": self.public_map.variables,
            **self.public_map.choices(),
            **self._sign_check_choices(),
        }

    def _lay_out_secret(self, secret: bytes) -> DeviceSecret:
        uov, drawn = self._uov, self._uov.m - self.cached_columns
        public_seed, oil = uov.expand_seed(secret)
        pieces = [public_seed, matrices.codes(self._embedded(oil[:drawn]))]
        if self.cached_columns:
            cached = uov.s_matrix(secret).transpose(1, 0, 2)[drawn:]
            pieces += [matrices.linear(self._pairs(column)) for column in cached]
        if rows := self.cached_rows:
            p1 = uov.public_matrices(public_seed)[0][-rows:, -rows:]
            pieces.append(matrices.quadratic(self._pairs(quadratic.to_triangle(p1)), rows))
        return DeviceSecret(secret, b"".join([*pieces, matrices.linear(self._pairs(oil))]))

    def device_public(self, public: bytes) -> bytes:
        uov, variables = self._uov, self.public_map.variables
        rows = variables - uov.m
        forms = zeros(variables, variables, uov.m)
        forms[rows:, rows:] = uov.triangular(public[-uov.p3_bytes :], uov.m)
        if rows:
            p1, p2 = uov.matrices(uov.expand_public(public)[: -uov.p3_bytes])
            forms[:rows] = np.hstack([p1[-rows:, -rows:], p2[-rows:]])
        entries = self._pairs(quadratic.to_triangle(forms))
        return public[: self._seed_bytes] + self.public_map.lay_out(entries)

    def _embedded(self, values: Elements) -> Elements:
        return values if self._uov.field.bits == 8 else GF16_PAIRS[values]

    def _pairs(self, rows: Elements) -> Elements:
        """As firmware/c/schemes/nist_uov/field.h has it: one element of GF(256) for each byte."""
        return self._embedded(elements(self._uov.field.pack(rows))).reshape(len(rows), -1)
