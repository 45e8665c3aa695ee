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

#define MQAVR_SALT_BYTES 16
#define MQAVR_SIGNATURE_BYTES (NIST_VINEGAR_BYTES + NIST_ENTRY_BYTES + MQAVR_SALT_BYTES)
#define MQ_DIGEST_BYTES NIST_ENTRY_BYTES
#define MQ_VINEGAR_BYTES NIST_VINEGAR_BYTES
#define AES_CTR_WIDTH NIST_ENTRY_BYTES
#define AES_CTR_BLOCKS ((NIST_VINEGAR + 1 + 2L * NIST_OIL) * NIST_VINEGAR / 2 * NIST_ENTRY_BYTES / 16 + 3)
#define KECCAK_IN_SCRATCH 1

/* The assembly permutation wipes its own stack. */
#define MQ_SIGN_STACK_BYTES (MQAVR_PORTABLE ? 400 : 136)

/* For public/stack.h: the frames above Keccak, in the deepest verifier, and above an attempt. */
#define MQ_DIGEST_FRAME_BYTES 40
#define MQ_VERIFY_FRAME_BYTES 212
#define MQ_SIGN_FRAME_BYTES (MQAVR_CHECKED ? 134 : 56)

#define MQ_PUBLIC_KEY_PIECES (1 + NIST_OIL) /* the seed, and the rows of P3 */
#define MQAVR_NIST_SECRET_BYTES 32
#define MQAVR_NIST_SIGNATURE_FIRST 0
#define MQAVR_RAW_PUBLIC_BYTES (NIST_SEED_BYTES + TRIANGLE(NIST_OIL + 0L) * NIST_ENTRY_BYTES)

/* The stored map is P3 or, with a cache, also the last rows of P1 and P2. Once it has them all,
 * the public seed is left out. */
#define CHECK_KEY_VARIABLES (NIST_VINEGAR + NIST_OIL)
#define PUBLIC_MAP_EQUATIONS NIST_ENTRY_BYTES
#define PUBLIC_MAP_BORROWS_BUCKETS 1
#include "core/public_map/params.h"
#define NIST_DRAWN_ROWS (NIST_VINEGAR + NIST_OIL - PUBLIC_MAP_VARIABLES)

/* MQAVR_SMALL_CODE is set where the token has no room for the fastest kernels. At 1,
 * cached columns do without tables; at 2, drawn rows also do without sorting. */
#define NIST_SORTS_ROWS (NIST_ROOM_TO_SORT & (1 - MQAVR_SMALL_CODE / 2))
#define GF_SUM_BESIDE_STREAM (NIST_SORTS_ROWS & MQAVR_AES_UNIT)

/* The signer's flash data: the public seed; the oil vectors of the uncached columns, as codes; the
 * cached columns of S; once those are all, the last rows of P1; the oil space again. The last three
 * are in zero-free form. */
#define NIST_DRAWN_COLUMNS (NIST_OIL - NIST_CACHED_COLUMNS)
#define NIST_COLUMN_BYTES ((NIST_VINEGAR + 1) * NIST_ENTRY_BYTES)

/* With a cache, the token refuses a key that is only a seed, and needs no code for it. */
#define NIST_HAS_DATA(flash) (MQAVR_NO_SEED_KEYS || (flash) != 0)

/* Cached columns are multiplied by tables, if the room of u holds enough of them to pay. */
#define NIST_TABLES ((NIST_SLOTS * NIST_ENTRY_BYTES - 255) / 256)
#define NIST_USES_TABLES (NIST_TABLES >= 4 && !MQAVR_SMALL_CODE)

#if NIST_CACHED_ROWS || (NIST_CACHED_COLUMNS && !NIST_USES_TABLES)
#define GF_MADD_FLASH_WIDTHS (STRIPS_OF(NIST_VINEGAR_BYTES) | STRIPS_OF(NIST_ENTRY_BYTES))
#else
#define GF_MADD_FLASH_WIDTHS STRIPS_OF(NIST_VINEGAR_BYTES)
#endif
/* A strip of cached rows takes up to 48,000 cycles, and any other up to 19,000. */
#define GF_MADD_PAUSES 1
#if NIST_CACHED_ROWS
#define GF_MADD_LONG_STRIPS 1
#endif
/* No strip is that wide: unrolling would take the flash that the cache needs. */
#define GF_MADD_PAIRED_WIDTH (GF_STRIP + 1)
#define GF_MADD_TABLES_WIDTHS STRIPS_OF(NIST_ENTRY_BYTES)
#define GF_MADD_TABLES_STRIDE NIST_COLUMN_BYTES
#define GF_MADD_TABLES_SUMS NIST_ENTRY_BYTES
/* It divides an entry. */
#if NIST_ENTRY_BYTES % 5 == 0
#define GF_COMBINE_WIDTH 5
#else
#define GF_COMBINE_WIDTH 4
#endif
#define GF_MADD_SRAM_WIDTH NIST_ENTRY_BYTES
#define GF_MADD_SRAM_STRIPS STRIPS_OF(NIST_ENTRY_BYTES)

#endif
