/* The sizes of a dense public map of PUBLIC_MAP_EQUATIONS forms in PUBLIC_MAP_VARIABLES.
 * host/plans/public_map.py lays the key out to match. */
#ifndef MQAVR_PUBLIC_MAP_PARAMS_H
#define MQAVR_PUBLIC_MAP_PARAMS_H

#include "kernels/params.h"

#define PUBLIC_MAP_MONOMIALS TRIANGLE(PUBLIC_MAP_VARIABLES + 0L)

/* What the scheme keeps beside the map while it verifies. */
#ifndef PUBLIC_MAP_OTHER_RAM
#define PUBLIC_MAP_OTHER_RAM 0
#endif

/* A check key (core/check_key.h) has an entry for each monomial and each equation. Summing them
 * takes its widest entry, the digest, and a node of two bytes for each entry of a batch. */
#ifndef CHECK_KEY_VARIABLES
#define CHECK_KEY_VARIABLES PUBLIC_MAP_VARIABLES
#endif
#define CHECK_KEY_WIDEST 16
#define CHECK_KEY_ENTRIES (TRIANGLE(CHECK_KEY_VARIABLES + 0L) + PUBLIC_MAP_EQUATIONS)
#define CHECK_KEY_BYTES(bits) (CHECK_KEY_ENTRIES * ((bits) / 8))
#define CHECK_KEY_ROOM(batch) (CHECK_KEY_WIDEST + PUBLIC_MAP_EQUATIONS + 1 + 2 * (batch))

/* The compact verifier multiplies without tables, and so takes values where the others take codes. */
#define PUBLIC_MAP_TAKES_VALUES (MQAVR_COMPACT && !MQAVR_CHECK_BITS)

#ifndef MQAVR_KEY_STREAMED
#if MQAVR_CHECK_BITS
#define MQAVR_KEY_STREAMED 0
#elif PUBLIC_MAP_MONOMIALS * PUBLIC_MAP_EQUATIONS > MQAVR_KEY_FLASH_BYTES
#define MQAVR_KEY_STREAMED 1
#else
#define MQAVR_KEY_STREAMED 0
#endif
#endif

#if MQAVR_CHECK_BITS

/* A batch costs 255 steps of Horner's rule, about 11,000 cycles, whatever its size. */
#ifndef CHECK_KEY_BATCH
#if MQAVR_COMPACT || MQAVR_SRAM_BYTES < 8192
#define CHECK_KEY_BATCH 128
#else
#define CHECK_KEY_BATCH (CHECK_KEY_ENTRIES < 2400 ? CHECK_KEY_ENTRIES : 2400)
#endif
#endif
#define PUBLIC_MAP_SUM_BYTES PUBLIC_MAP_EQUATIONS
#define PUBLIC_MAP_SCRATCH_BYTES CHECK_KEY_ROOM(CHECK_KEY_BATCH)

#elif MQAVR_KEY_STREAMED

/* The equations are padded to strips of one width. A group of columns takes a page of products
 * for each, and a chunk of the stream holds one row of the group. */
#define GF_TABLE_STRIPS DIVIDE_UP(PUBLIC_MAP_EQUATIONS, GF_STRIP)
#define GF_TABLE_WIDTH DIVIDE_UP(PUBLIC_MAP_EQUATIONS, GF_TABLE_STRIPS)
#define PUBLIC_MAP_SUM_BYTES (GF_TABLE_STRIPS * GF_TABLE_WIDTH)
#ifndef PUBLIC_MAP_GROUP
#ifdef __AVR_XMEGA__
#define PUBLIC_MAP_PROGRAM_RAM 2242
#else /* with software AES, and a copy of the EEPROM */
#define PUBLIC_MAP_PROGRAM_RAM (2242 + 512)
#endif
#define PUBLIC_MAP_GROUPS_ROOM                                           \
    ((int)(MQAVR_SRAM_BYTES - PUBLIC_MAP_PROGRAM_RAM - PUBLIC_MAP_OTHER_RAM - \
           2 * (PUBLIC_MAP_VARIABLES + PUBLIC_MAP_SUM_BYTES)) / (256 + PUBLIC_MAP_SUM_BYTES))
#define PUBLIC_MAP_GROUP \
    (PUBLIC_MAP_GROUPS_ROOM < 1 ? 1 : PUBLIC_MAP_GROUPS_ROOM < 31 ? PUBLIC_MAP_GROUPS_ROOM : 31)
#endif
#define PUBLIC_MAP_SCRATCH_BYTES (256 * PUBLIC_MAP_GROUP + 255)
#define MQAVR_CHUNK_BYTES (PUBLIC_MAP_GROUP * PUBLIC_MAP_SUM_BYTES)

#else

#define PUBLIC_MAP_LINKED_ENTRIES PUBLIC_MAP_MONOMIALS
#include "core/public_map/strips.h"

/* The monomials that have a node of two bytes at one time: at least a row, and at most 64 KB of a
 * strip. */
#ifndef PUBLIC_MAP_BATCH
#if MQAVR_SRAM_BYTES < 8192
#define PUBLIC_MAP_BATCH PUBLIC_MAP_VARIABLES
#elif PUBLIC_MAP_MONOMIALS > 2200
#define PUBLIC_MAP_BATCH 1200
#else
#define PUBLIC_MAP_BATCH PUBLIC_MAP_MONOMIALS
#endif
#endif

#define PUBLIC_MAP_SUM_BYTES PUBLIC_MAP_EQUATIONS
#if MQAVR_COMPACT /* GF_DIGIT_BUCKETS */
#define PUBLIC_MAP_SCRATCH_BYTES \
    (12 * (PUBLIC_MAP_WIDTH > PUBLIC_MAP_LAST_WIDTH ? PUBLIC_MAP_WIDTH : PUBLIC_MAP_LAST_WIDTH))
#elif PUBLIC_MAP_BATCH < PUBLIC_MAP_MONOMIALS
#define PUBLIC_MAP_SCRATCH_BYTES (2 * PUBLIC_MAP_BATCH)
#else /* the nodes, the last of which run on into the point */
#define PUBLIC_MAP_SCRATCH_BYTES (2 * PUBLIC_MAP_MONOMIALS - (PUBLIC_MAP_VARIABLES - 1))
#endif

#endif

/* In long arithmetic, since an int has 16 bits. */
#if MQAVR_CHECK_BITS
#define PUBLIC_MAP_BYTES CHECK_KEY_BYTES(MQAVR_CHECK_BITS)
#else
#define PUBLIC_MAP_BYTES (PUBLIC_MAP_MONOMIALS * PUBLIC_MAP_SUM_BYTES)
#endif

#endif
