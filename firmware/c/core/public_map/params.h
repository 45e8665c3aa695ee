/* The sizes of a dense public map of PUBLIC_MAP_EQUATIONS forms in PUBLIC_MAP_VARIABLES.
 * host/plans/public_map.py lays the key out to match. */
#ifndef MQAVR_PUBLIC_MAP_PARAMS_H
#define MQAVR_PUBLIC_MAP_PARAMS_H

#include "kernels/params.h"

#define PUBLIC_MAP_MONOMIALS TRIANGLE(PUBLIC_MAP_VARIABLES)

/* What the scheme keeps beside the map while it verifies. */
#ifndef PUBLIC_MAP_OTHER_RAM
#define PUBLIC_MAP_OTHER_RAM 0
#endif

/* A key in flash needs two bytes of RAM for each monomial, and the program about 2 KB. */
#ifndef MQAVR_KEY_STREAMED
#if PUBLIC_MAP_MONOMIALS * PUBLIC_MAP_EQUATIONS > MQAVR_KEY_FLASH_BYTES || \
    2 * PUBLIC_MAP_MONOMIALS + PUBLIC_MAP_OTHER_RAM + 2048 > MQAVR_SRAM_BYTES
#define MQAVR_KEY_STREAMED 1
#else
#define MQAVR_KEY_STREAMED 0
#endif
#endif

#if MQAVR_KEY_STREAMED

/* The equations are padded to strips of one width. A group of columns takes a page of products
 * for each, and a chunk of the stream holds one row of the group. */
#define GF_TABLE_STRIPS DIVIDE_UP(PUBLIC_MAP_EQUATIONS, GF_STRIP)
#define GF_TABLE_WIDTH DIVIDE_UP(PUBLIC_MAP_EQUATIONS, GF_TABLE_STRIPS)
#define PUBLIC_MAP_SUM_BYTES (GF_TABLE_STRIPS * GF_TABLE_WIDTH)
#ifndef PUBLIC_MAP_GROUP
#define PUBLIC_MAP_GROUPS_ROOM                                           \
    ((int)(MQAVR_SRAM_BYTES - 2242 - PUBLIC_MAP_OTHER_RAM -              \
           2 * (PUBLIC_MAP_VARIABLES + PUBLIC_MAP_SUM_BYTES)) / (256 + PUBLIC_MAP_SUM_BYTES))
#define PUBLIC_MAP_GROUP (PUBLIC_MAP_GROUPS_ROOM < 31 ? PUBLIC_MAP_GROUPS_ROOM : 31)
#endif
#define PUBLIC_MAP_SCRATCH_BYTES (256 * PUBLIC_MAP_GROUP + 255)
#define MQAVR_CHUNK_BYTES (PUBLIC_MAP_GROUP * PUBLIC_MAP_SUM_BYTES)

#else

#define PUBLIC_MAP_LINKED_ENTRIES PUBLIC_MAP_MONOMIALS
#include "core/public_map/strips.h"

#define PUBLIC_MAP_SUM_BYTES PUBLIC_MAP_EQUATIONS
#if MQAVR_COMPACT /* an entry and eight sums */
#define PUBLIC_MAP_SCRATCH_BYTES \
    (9 * (PUBLIC_MAP_WIDTH > PUBLIC_MAP_LAST_WIDTH ? PUBLIC_MAP_WIDTH : PUBLIC_MAP_LAST_WIDTH))
#else /* the nodes, the last of which run on into the point */
#define PUBLIC_MAP_SCRATCH_BYTES (2 * PUBLIC_MAP_MONOMIALS - (PUBLIC_MAP_VARIABLES - 1))
#endif

#endif

/* In long arithmetic, since an int has 16 bits. */
#define PUBLIC_MAP_BYTES (TRIANGLE(PUBLIC_MAP_VARIABLES + 0L) * PUBLIC_MAP_SUM_BYTES)

#endif
