/* MAYO: the types behind mqavr.h. */
#ifndef MQAVR_MAYO_TYPES_H
#define MQAVR_MAYO_TYPES_H

#include "core/hash/message.h"
#include "kernels/gf16.h"

/* The deepest secrets are the registers that mqavr_gf16_add_pairs saves, below the rows' callback.
 * The assembly permutation goes deeper still, but wipes its own stack. */
#define MQ_SIGN_STACK_BYTES (MQAVR_PORTABLE ? 440 : 300)

#define MAYO_MAX(a, b) ((a) > (b) ? (a) : (b))

/* mqavr_gf16_dot takes whole groups of vectors. */
#define MAYO_GROUPS(vectors) (((vectors) + GF16_VECTORS - 1) / GF16_VECTORS)
#define MAYO_SLOTS(vectors) (MAYO_GROUPS(vectors) * GF16_VECTORS)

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

#if MAYO_COMPACT_VERIFIER

typedef union {
    mayo_hashing hashing;
    struct {
        mayo_sum sums[MAYO_K];
        uint8_t whips[4][MAYO_WHIP_BYTES];
    };
} mqavr_verify_workspace;

#elif MAYO_SORTING_VERIFIER

/* Two rows that follow each other, with gaps in them and between them. */
#define MAYO_BUFFER_WORDS \
    (MAYO_MAX(2 * (MAYO_N - MAYO_PAIRED_ROWS) - 1, MAYO_N + 2) + 3 * MAYO_GAP_WORDS)

typedef struct {
    uint8_t lists[MAYO_K][GF16_LIST_BYTES(MAYO_N)];
    mayo_form form;
    union {
        mayo_hashing hashing;
        uint8_t buffer[MAYO_CHUNK_BYTES(MAYO_BUFFER_WORDS)];
    };
} mqavr_verify_workspace;

#else

typedef struct {
    uint8_t codes[MAYO_SLOTS(MAYO_K) * MAYO_N];
    mayo_sum sums[1 + MAYO_SLOTS(MAYO_K)];
    mayo_form form;
    union {
        mayo_hashing hashing;
        uint8_t buffers[2 * MAYO_CHUNK_BYTES(MAYO_VERIFY_CHUNK_WORDS)];
    };
} mqavr_verify_workspace;

#endif

#if MQAVR_CAN_SIGN

#define MAYO_COLUMNS (MAYO_K * MAYO_O)
/* A square system with a free column is singular, and so never needs the free values. */
#define MAYO_HAS_FREE_COLUMNS (MAYO_COLUMNS > MAYO_M)
#define MAYO_SIGN_SLOTS MAYO_SLOTS(MAYO_MAX(MAYO_K, MAYO_O))

/* The secret seed, expanded. Flash data begins with these bytes. */
typedef struct {
    uint8_t public_seed[MAYO_PUBLIC_SEED_BYTES];
    uint8_t columns[MAYO_O][MAYO_VINEGAR_BYTES]; /* of O */
} mayo_oil;

/* For the pass over P1 that comes first when there is flash data. */
typedef struct {
    mayo_form form;
    mayo_sum sums[1 + MAYO_SLOTS(MAYO_K)];
    uint8_t codes[MAYO_SLOTS(MAYO_K) * MAYO_V];
#if MAYO_SRAM_PRODUCTS
    uint8_t products[GF16_TABLE_BYTES + 255]; /* from the first whole page on */
#endif
    uint8_t buffers[2 * MAYO_CHUNK_BYTES(16)]; /* and what is left of the workspace */
} mayo_first_pass;

typedef struct {
    uint8_t free_values[(MAYO_COLUMNS + 1) / 2];
    union {
        mayo_first_pass first_pass;
        struct {
            union {
                struct {
                    mayo_form form; /* the same as first_pass.form */
                    uint8_t beside_form[2 * MAYO_CHUNK_BYTES(MAYO_SEED_CHUNK_WORDS)];
                };
                /* While the form is not in use. Each half holds a row of P2. */
                uint8_t buffers[MAYO_MAX(2 * MAYO_CHUNK_BYTES(MAYO_O),
                                         sizeof(mayo_form) +
                                             2 * MAYO_CHUNK_BYTES(MAYO_SEED_CHUNK_WORDS))];
            };
            mayo_sum sums[1 + MAYO_SIGN_SLOTS];
            uint8_t codes[MAYO_SIGN_SLOTS * MAYO_V];
            mayo_oil oil;
            union {
                mayo_hashing hashing;
                /* The system's columns and then its right-hand side; or P3. */
                mayo_sum system[MAYO_MAX(MAYO_COLUMNS + 1, MAYO_TRIANGLE(MAYO_O))];
            };
        };
    };
} mqavr_sign_workspace;

#endif
#endif
