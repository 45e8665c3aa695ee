"""How NIST UOV fits the chip: what lies in flash, and what the firmware needs."""

import numpy as np

from mqavr.field_tables import GF16_PAIRS
from mqavr.gf import Elements, elements, zeros
from mqavr.schemes import layout, quadratic, seeds
from mqavr.schemes.base import KEY_REGION_BYTES, SHAKE_RATE, SRAM_BYTES, Firmware, floor_cycles
from mqavr.schemes.nist_uov.reference import PUBLIC_SEED_BYTES, Uov
from mqavr.schemes.public_map import dense_map

_CACHE_END = KEY_REGION_BYTES - 544
"""The serial application with this scheme needs the key region's first two pages."""
_MOST_STORED_VARIABLES = 72
"""Their monomials' nodes take 5,256 bytes of RAM."""

_VERIFYING = Firmware(
    "schemes/nist_uov/types.h",
    (
        "schemes/nist_uov/field.c",
        "schemes/nist_uov/message.c",
        "schemes/nist_uov/verify.c",
        "core/hash/shake256.c",
        "core/aes_stream.c",
    ),
    (
        "mqavr_keccak_f1600",
        "mqavr_aes_ctr_start",
        "mqavr_aes_ctr_madd",
        "mqavr_aes_stream_stop",
        "mqavr_flash_take",
    ),
)
_SIGNING = seeds.VINEGAR_FIRMWARE + Firmware(
    sources=("schemes/nist_uov/sign.c", "schemes/nist_uov/system.c", "schemes/nist_uov/derive.c"),
    kernels=(
        *(
            "mqavr_aes_ctr_madd_pair",
            "mqavr_gf_to_codes",
            "mqavr_gf_multiply_codes",
            "mqavr_gf_add_scaled",
        ),
        *("mqavr_gf_lu_factor", "mqavr_gf_lu_solve"),
    ),
)


class DevicePlan:
    """With a cache, signing stores the last columns of S, and verification the last rows of P1
    and P2; each takes at most `cache_bytes` more flash. An `expanded` public key is streamed."""

    def __init__(self, uov: Uov, cache_bytes: int, expanded: bool) -> None:
        self._uov = uov
        entry = uov.entry_bytes
        column_bytes = layout.linear_bytes(uov.v, entry)
        uncached = PUBLIC_SEED_BYTES + uov.v * uov.m
        uncached += layout.linear_bytes(uov.m, uov.bytes_of(uov.v))
        room = max(0, min(cache_bytes, _CACHE_END - uncached))
        # A cached column needs no oil vector; one column always comes from the stream.
        self._columns = min(room // (column_bytes - uov.v), uov.m - 1)
        self.secret_bytes = uncached + self._columns * (column_bytes - uov.v)

        limit = min(uov.p3_bytes + cache_bytes, _CACHE_END - PUBLIC_SEED_BYTES)
        sizes = range(uov.m, _MOST_STORED_VARIABLES + 1)
        fitting = (size for size in sizes if quadratic.monomial_count(size) * entry <= limit)
        stored_variables = uov.n if expanded else max(fitting, default=uov.m)
        self._map = dense_map(stored_variables, entry, other_ram=2 * uov.n)
        self._seed_bytes = 0 if expanded else PUBLIC_SEED_BYTES
        self.public_bytes = self._seed_bytes + self._map.size

    @property
    def signing_refusal(self) -> str | None:
        uov = self._uov
        products, system = uov.v * uov.entry_bytes, uov.m * uov.entry_bytes
        if products + system <= SRAM_BYTES:
            return None
        return (
            f"signs with {products:,} bytes of products and a {system:,}-byte linear system, and "
            f"the chip has {SRAM_BYTES:,} of RAM; use --target host, or uov-ip"
        )

    def secret_layout(self, seed: bytes) -> bytes:
        uov, drawn = self._uov, self._uov.m - self._columns
        public_seed, oil = uov.expand_seed(seed)
        pieces = [public_seed, layout.codes(self._embedded(oil[:drawn]))]
        if self._columns:
            cached = uov.s_matrix(seed).transpose(1, 0, 2)[drawn:]
            pieces += [layout.linear(self._pairs(column)) for column in cached]
        return b"".join([*pieces, layout.linear(self._pairs(oil))])

    def public_layout(self, public: bytes) -> bytes:
        uov, rows = self._uov, self._map.variables - self._uov.m
        forms = zeros(self._map.variables, self._map.variables, uov.m)
        forms[rows:, rows:] = uov.triangular(public[-uov.p3_bytes :], uov.m)
        if rows:
            p1, p2 = uov.matrices(uov.expand_public(public)[: -uov.p3_bytes])
            forms[:rows] = np.hstack([p1[-rows:, -rows:], p2[-rows:]])
        entries = self._pairs(quadratic.to_triangle(forms))
        return public[: self._seed_bytes] + self._map.lay_out(entries)

    def firmware(self) -> Firmware:
        uov = self._uov
        defines = {
            "MQAVR_NIST_NAMES": int(self.public_bytes <= KEY_REGION_BYTES),
            # No strip is that wide: unrolling would take the flash that the cache needs.
            "GF_MADD_PAIRED_WIDTH": layout.STRIP + 1,
            "KECCAK_IN_SCRATCH": 1,
            "MQ_DIGEST_BYTES": uov.entry_bytes,
            "AES_CTR_WIDTH": uov.entry_bytes,
            "NIST_VINEGAR": uov.v,
            "NIST_OIL": uov.m,
            "NIST_PER_BYTE": 8 // uov.field.bits,
            "NIST_CACHED_COLUMNS": self._columns,
        }
        firmware = _VERIFYING + self._map.firmware() + Firmware(defines=defines)
        if self.signing_refusal:
            return firmware
        widths = [uov.bytes_of(uov.v), *([uov.entry_bytes] if self._columns else [])]
        return (
            firmware + _SIGNING + layout.firmware(*widths) + layout.sram_firmware(uov.entry_bytes)
        )

    def floors(self) -> dict[str, int]:
        uov = self._uov
        stream = uov.p1_bytes + uov.p2_bytes
        signing = stream - self._columns * uov.v * uov.entry_bytes
        verifying = stream + uov.p3_bytes - self._map.monomials * uov.entry_bytes
        expansion = -(-(PUBLIC_SEED_BYTES + uov.oil_bytes) // SHAKE_RATE)
        return {
            "sign_core_seed_only": floor_cycles(0, stream // 16, permutations=1 + expansion),
            "sign_offline": floor_cycles(self.secret_bytes - uov.oil_bytes, signing // 16),
            "sign_online": floor_cycles(uov.oil_bytes),
            "sign_core": floor_cycles(self.secret_bytes, signing // 16, permutations=1),
            "verify_core": floor_cycles(self.public_bytes, verifying // 16),
        }

    def _embedded(self, values: Elements) -> Elements:
        return values if self._uov.field.bits == 8 else GF16_PAIRS[values]

    def _pairs(self, rows: Elements) -> Elements:
        """As firmware/c/schemes/nist_uov/field.h has it: one element of GF(256) for each byte."""
        return self._embedded(elements(self._uov.field.pack(rows))).reshape(len(rows), -1)
