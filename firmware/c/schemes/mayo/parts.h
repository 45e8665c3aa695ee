/* What MAYO's workspaces are made of, apart so that choices.h can take their sizes. */
#ifndef MQAVR_MAYO_PARTS_H
#define MQAVR_MAYO_PARTS_H

#include "core/hash/shake256.h"
#include "kernels/gf16.h"

#define MAYO_MAX(a, b) ((a) > (b) ? (a) : (b))

/* The deepest secrets are the registers that mqavr_gf16_add_pairs saves, below the rows' callback.
 * The assembly permutation goes deeper still, but wipes its own stack. A signer that verifies its
 * result goes as deep as its verifier. */
#define MQ_SIGN_STACK_BYTES ((MQAVR_PORTABLE ? 440 : 300) + MAYO_VERIFYING_STACK_BYTES)
#define MQ_SIGN_FRAME_BYTES (80 + MQAVR_CHECKED * (90 + 20 * MQAVR_AES_UNIT))

/* mqavr_gf16_dot takes whole groups of vectors. */
#define MAYO_GROUPS(vectors) (((vectors) + GF16_VECTORS - 1) / GF16_VECTORS)
#define MAYO_SLOTS(vectors) (MAYO_GROUPS(vectors) * GF16_VECTORS)

/* Room for a sum of zeros, and for the sums and the codes of so many vectors. */
#define MAYO_VECTORS_BYTES(vectors, columns) \
    (GF16_SUM_BYTES + MAYO_SLOTS(vectors) * (GF16_SUM_BYTES + (columns)))

/* Room for the table of products, from the first whole page on and in whole words. */
#define MAYO_PRODUCTS_BYTES \
    (GF16_TABLE_BYTES + 255 + (GF16_TABLE_BYTES % GF16_WORD_BYTES ? GF16_WORD_BYTES : 0))

/* Room for the whole AES blocks that hold so many words. */
#define MAYO_CHUNK_BYTES(words) ((words) * GF16_WORD_BYTES + MAYO_SLACK_BYTES)

/* A sum of words times powers of z, before it is reduced to a word. */
#define MAYO_PAIRS MAYO_TRIANGLE(MAYO_K)
#define MAYO_WHIP_BYTES (GF16_WORD_BYTES + MAYO_PAIRS / 2 + 1)

typedef uint8_t mayo_sum[GF16_SUM_BYTES];

typedef struct {
    uint8_t key[16], iv[16];
} mayo_stream;

/* What the digest and the salt ask of a signature. */
typedef struct {
    uint8_t word[GF16_WORD_BYTES];
    mayo_stream weights; /* of the linear term */
} mayo_target;

typedef struct {
    shake256 hash;
    mayo_target target;
} mayo_hashing;

/* The quadratic map at k vectors, on its way; form.c explains. */
typedef struct {
    uint8_t whips[2][MAYO_WHIP_BYTES];
    mayo_sum squares[MAYO_K];
    gf16_pair pairs[MAYO_PAIRS];
} mayo_form;

/* The sorting verifier's buffer holds two rows that follow each other, with gaps in them and between
 * them. So many of the longest rows share it with a short one. */
#define MAYO_BUFFER_WORDS_FOR(paired_rows) \
    (MAYO_MAX(2 * (MAYO_N - (paired_rows)) - 1, MAYO_N + 2) + 3 * MAYO_GAP_WORDS)

/* ---- Check keys ---- */

/* A verifier checks one equation, and a signer two. */
#define MAYO_EQUATIONS (MQAVR_CHECK_BITS ? 1 : 2)
#define MAYO_SHORT_COLUMNS (MQAVR_CHECK_BITS ? MAYO_N : MAYO_V)

/* Total j has, for each vector i, a piece of the sum that goes to z^Z[i][j]. */
typedef struct {
    uint8_t totals[MAYO_PIECES][MAYO_EQUATIONS * MAYO_K][MAYO_K][GF16_PIECE_BYTES];
    union {
        uint8_t codes[MAYO_K * MAYO_SHORT_COLUMNS];
        struct {
            uint8_t whip[MAYO_LEAD_BYTES + MAYO_PIECES * GF16_PIECE_BYTES + 1];
            uint8_t mixer[2][MAYO_MIXER_BYTES];
        };
    };
} mayo_short_pass;

/* ---- Signing ---- */

#define MAYO_COLUMNS (MAYO_K * MAYO_O)
#define MAYO_VECTORS_PART (MAYO_K * MAYO_VECTOR_BYTES) /* of a signature */

/* A scalar for each column of the system. */
typedef uint8_t mayo_unknowns[(MAYO_COLUMNS + 1) / 2];

/* The secret seed, expanded. Flash data begins with these bytes. */
typedef struct {
    uint8_t public_seed[MAYO_PUBLIC_SEED_BYTES];
    uint8_t columns[MAYO_O][MAYO_VINEGAR_BYTES]; /* of O */
} mayo_oil;

typedef struct {
    mayo_unknowns relation; /* for the self-check; solve.c explains */
    mayo_sum unused, free_column;
    uint8_t factors[MAYO_COLUMNS];
} mayo_solving;

/* Of first_pass_packed.c, with chunks of so many words, a multiple of three. */
#define MAYO_PACKED_PASS_BYTES(words)                                                    \
    ((long)sizeof(mayo_form) + 2 + MAYO_V * GF16_PACKED_BYTES + 2 * GF16_PACKED_SUMS_BYTES + \
     GF16_PACKED_TABLES_BYTES(words) + 255 + 2 * MAYO_CHUNK_BYTES(words))

/* The parts of a signer's workspace, in the roomy way and in the lean one; types.h explains. */
#define MAYO_TWO_CHUNKS (2 * MAYO_CHUNK_BYTES(MAYO_LEAST_CHUNK_WORDS))
#define MAYO_OIL_VECTORS_BYTES MAYO_VECTORS_BYTES(MAYO_O, MAYO_V)
#define MAYO_VINEGAR_VECTORS_BYTES MAYO_VECTORS_BYTES(MAYO_K, MAYO_V)
#define MAYO_SYSTEM_BYTES(lean)                                                                \
    MAYO_MAX(MAYO_MAX((MAYO_COLUMNS + 1) * GF16_SUM_BYTES,                                     \
                      MAYO_O * GF16_SUM_BYTES + MAYO_VINEGAR_VECTORS_BYTES + MAYO_TWO_CHUNKS), \
             (lean) ? MAYO_OIL_VECTORS_BYTES + MAYO_O * GF16_SUM_BYTES                         \
                    : MAYO_TRIANGLE(MAYO_O) * GF16_SUM_BYTES)

/* A public key leaves as its seed, and then in parts that fit the system's place. */
#define MAYO_KEY_PART_OFFSET (MAYO_LEAN_SIGNER ? MAYO_OIL_VECTORS_BYTES : 0)
#define MAYO_KEY_PART_WORDS \
    ((MAYO_SYSTEM_BYTES(MAYO_LEAN_SIGNER) - MAYO_KEY_PART_OFFSET) / GF16_SUM_BYTES)
#define MQ_PUBLIC_KEY_PIECES (2 + (MAYO_TRIANGLE(MAYO_O) - 1) / MAYO_KEY_PART_WORDS)

#endif
