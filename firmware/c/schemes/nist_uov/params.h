/* NIST UOV: what follows from NIST_FIELD_BITS, NIST_VINEGAR and NIST_OIL.
 *
 * Sizes in bytes differ from those in elements only for GF(16); field.h explains. */
#ifndef MQAVR_NIST_UOV_PARAMS_H
#define MQAVR_NIST_UOV_PARAMS_H

#include "kernels/params.h"

#define NIST_SEED_BYTES 16 /* of the public seed */
#define NIST_PER_BYTE (8 / NIST_FIELD_BITS)
#define NIST_BYTES(elements) ((elements) / NIST_PER_BYTE)
#define NIST_ENTRY_BYTES NIST_BYTES(NIST_OIL)
#define NIST_VINEGAR_BYTES NIST_BYTES(NIST_VINEGAR)

#define MQAVR_SIGNATURE_BYTES (NIST_VINEGAR_BYTES + NIST_ENTRY_BYTES + 16)
#define MQ_DIGEST_BYTES NIST_ENTRY_BYTES
#define MQ_VINEGAR_BYTES NIST_VINEGAR_BYTES
#define AES_CTR_WIDTH NIST_ENTRY_BYTES
#define KECCAK_IN_SCRATCH 1

/* The stored map is P3 or, with a cache, also the last rows of P1 and P2. Once it has them all,
 * the public seed is left out. */
#define CHECK_KEY_VARIABLES (NIST_VINEGAR + NIST_OIL)
#ifndef PUBLIC_MAP_VARIABLES
#if MQAVR_CHECK_BITS
#define PUBLIC_MAP_VARIABLES CHECK_KEY_VARIABLES
#else
#define PUBLIC_MAP_VARIABLES NIST_OIL
#endif
#endif
#define PUBLIC_MAP_EQUATIONS NIST_ENTRY_BYTES
#define PUBLIC_MAP_OTHER_RAM (2 * (NIST_VINEGAR + NIST_OIL))
#include "core/public_map/params.h"
#define NIST_DRAWN_ROWS (NIST_VINEGAR + NIST_OIL - PUBLIC_MAP_VARIABLES)

/* sorted_rows.c needs RAM for its buckets, and gains most beside a map in flash. */
#ifndef NIST_SORTS_ROWS
#if NIST_DRAWN_ROWS > 0 && !MQAVR_KEY_STREAMED && !MQAVR_COMPACT && MQAVR_SRAM_BYTES >= 8192
#define NIST_SORTS_ROWS 1
#else
#define NIST_SORTS_ROWS 0
#endif
#endif

/* Below the largest caches the serial application has no room for the fastest kernels. At 1, cached
 * columns do without tables; at 2, drawn rows also do without sorting. No layout changes. */
#ifndef MQAVR_SMALL_CODE
#define MQAVR_SMALL_CODE 0
#elif MQAVR_SMALL_CODE >= 2
#undef NIST_SORTS_ROWS
#define NIST_SORTS_ROWS 0
#endif
#define GF_SUM_BESIDE_STREAM (NIST_SORTS_ROWS & MQAVR_AES_UNIT)
#define MQAVR_PUBLIC_BYTES \
    (PUBLIC_MAP_BYTES + NIST_SEED_BYTES * (PUBLIC_MAP_VARIABLES < NIST_VINEGAR + NIST_OIL))
#define MQAVR_NIST_NAMES (!MQAVR_KEY_STREAMED)

/* The signer's flash data: the public seed; the oil vectors of the uncached columns, as codes; the
 * cached columns of S; once those are all, the last rows of P1; the oil space again. The last three
 * are in zero-free form. */
#ifndef NIST_CACHED_COLUMNS
#define NIST_CACHED_COLUMNS 0
#define NIST_CACHED_ROWS 0
#define NIST_CACHED_ROWS_BYTES 0
#endif
#define NIST_DRAWN_COLUMNS (NIST_OIL - NIST_CACHED_COLUMNS)
#define NIST_COLUMN_BYTES ((NIST_VINEGAR + 1) * NIST_ENTRY_BYTES)
#define MQ_SECRET_LAYOUT_BYTES                                               \
    (NIST_SEED_BYTES + 1L * NIST_DRAWN_COLUMNS * NIST_VINEGAR +              \
     1L * NIST_CACHED_COLUMNS * NIST_COLUMN_BYTES + NIST_CACHED_ROWS_BYTES + \
     (NIST_OIL + 1L) * NIST_VINEGAR_BYTES)

/* The signer holds an entry for each variable; all else takes up to 3 KB. A check key that
 * exceeds the flash for keys takes the place of the signer's code. */
#define MQ_SIGNER_FITS                                                               \
    ((NIST_VINEGAR + 1L + NIST_OIL) * NIST_ENTRY_BYTES + 2700 <= MQAVR_SRAM_BYTES && \
     CHECK_KEY_BYTES(MQAVR_CHECK_BITS) <= MQAVR_KEY_FLASH_BYTES)
#define MQ_OFFERS_PREPARE 1
#define MQ_OFFERS_KEYPAIR 1
#define MQAVR_RAW_PUBLIC_BYTES (NIST_SEED_BYTES + TRIANGLE(NIST_OIL + 0L) * NIST_ENTRY_BYTES)
#ifndef MQ_OFFERS_DERIVE
#define MQ_OFFERS_DERIVE 1
#endif

/* With a cache, the serial application refuses a key that is only a seed, and needs no code for it. */
#ifndef MQAVR_NO_SEED_KEYS
#define MQAVR_NO_SEED_KEYS 0
#endif
#define NIST_HAS_DATA(flash) (MQAVR_NO_SEED_KEYS || (flash) != 0)

#if NIST_CACHED_ROWS || (NIST_CACHED_COLUMNS && MQAVR_SMALL_CODE)
#define GF_MADD_FLASH_WIDTHS (STRIPS_OF(NIST_VINEGAR_BYTES) | STRIPS_OF(NIST_ENTRY_BYTES))
#else
#define GF_MADD_FLASH_WIDTHS STRIPS_OF(NIST_VINEGAR_BYTES)
#endif
/* No strip is that wide: unrolling would take the flash that the cache needs. */
#define GF_MADD_PAIRED_WIDTH (GF_STRIP + 1)
#define GF_MADD_TABLES_WIDTHS STRIPS_OF(NIST_ENTRY_BYTES)
#define GF_MADD_TABLES_STRIDE NIST_COLUMN_BYTES
#define GF_MADD_TABLES_SUMS NIST_ENTRY_BYTES
#define GF_MADD_SRAM_WIDTH NIST_ENTRY_BYTES
#define GF_MADD_SRAM_STRIPS STRIPS_OF(NIST_ENTRY_BYTES)

#endif
