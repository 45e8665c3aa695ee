/* The compression of SHA-256, SHA-384 or SHA-512 (FIPS 180-4), as SHA2_BITS chooses. No branch or
 * address depends on the data. */
#ifndef MQAVR_SHA2_COMPRESS_H
#define MQAVR_SHA2_COMPRESS_H

#include "mqavr_params.h"

/* A set that hashes with something else still offers SHA-256 to the program. */
#ifdef SHA2_BITS
#define SHA2_DIGEST_BYTES (SHA2_BITS / 8)
#else
#define SHA2_DIGEST_BYTES 32
#endif

#if SHA2_DIGEST_BYTES == 32
#define SHA2_WORD_BYTES 4
#define SHA2_ROUNDS 64
#elif SHA2_DIGEST_BYTES == 48 || SHA2_DIGEST_BYTES == 64
#define SHA2_WORD_BYTES 8
#define SHA2_ROUNDS 80
#else
#error "SHA2_BITS must be 256, 384 or 512"
#endif

#define SHA2_BLOCK_BYTES (16 * SHA2_WORD_BYTES)

#ifndef __ASSEMBLER__

#include <stdint.h>

#if SHA2_WORD_BYTES == 4
typedef uint32_t sha2_word;
#else
typedef uint64_t sha2_word;
#endif

/* A copy continues independently. The kernel relies on `block` following `state`. */
typedef struct {
    sha2_word state[8];
    uint8_t block[SHA2_BLOCK_BYTES];
    uint32_t full_blocks;
    uint8_t position;
} sha2;

/* Mixes `block` into `state`, and overwrites it with the message schedule. */
void mqavr_sha2_compress(sha2 *hash);

/* In the lower 64 KB of flash. */
extern const sha2_word mqavr_sha2_round_constants[SHA2_ROUNDS];

#endif
#endif
