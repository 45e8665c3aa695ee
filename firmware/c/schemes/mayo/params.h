/* MAYO: what follows from MAYO_N variables, of which MAYO_O are oil, MAYO_M equations, and MAYO_K
 * vectors to a signature. A word holds one scalar for each equation. docs/mayo.md explains. */
#ifndef MQAVR_MAYO_PARAMS_H
#define MQAVR_MAYO_PARAMS_H

#define MAYO_V (MAYO_N - MAYO_O)
#define MAYO_TRIANGLE(size) ((size) * ((size) + 1U) / 2)
#define MAYO_PUBLIC_SEED_BYTES 16
#define MAYO_VINEGAR_BYTES ((MAYO_V + 1) / 2)
#define MAYO_VECTOR_BYTES (MAYO_N / 2)

#define GF16_WORD_BYTES (MAYO_M / 2)
#if MAYO_K % 5
#define GF16_VECTORS 4
#else
#define GF16_VECTORS 5
#endif

#define MQAVR_SALT_BYTES MAYO_SEED_BYTES
#define MQAVR_SALT_IS_RANDOMIZER 1
#define MQAVR_SIGNATURE_BYTES (MAYO_K * MAYO_VECTOR_BYTES + MAYO_SEED_BYTES)
#define MQ_DIGEST_BYTES MAYO_DIGEST_BYTES
#if MAYO_SEED_BYTES > 32
#define MQAVR_SEED_BYTES MAYO_SEED_BYTES
#endif
#define MQAVR_NO_SRAM_TABLES 1
#define MQ_OFFERS_DERIVE 1
#define MQ_OFFERS_KEYPAIR 1

#define MQAVR_NIST_NAMES 1
#define MQAVR_NIST_SIGNATURE_FIRST 1
#define MQAVR_NIST_SECRET_BYTES MAYO_SEED_BYTES

/* The words of the public map are numbered in the order P1, P2, P3, each row after row. */
#define MAYO_P2_START MAYO_TRIANGLE(MAYO_V)
#define MAYO_P3_START (MAYO_P2_START + MAYO_V * MAYO_O)

/* The public key in flash: the public seed, the last words of P1 and P2 if they are cached, P3. */
#ifndef MAYO_VERIFY_CACHED_WORDS
#define MAYO_VERIFY_CACHED_WORDS 0
#endif
#define MQAVR_RAW_PUBLIC_BYTES \
    (MAYO_PUBLIC_SEED_BYTES + MAYO_O * (MAYO_O + 1L) / 2 * GF16_WORD_BYTES)
#define MQAVR_PUBLIC_BYTES \
    (MQAVR_RAW_PUBLIC_BYTES + 1L * MAYO_VERIFY_CACHED_WORDS * GF16_WORD_BYTES)

/* The signer's flash data: the public seed, the columns of O, the rows of L = (P1 + P1^T) O + P2,
 * and the last words of P1 if they are cached. */
#ifndef MAYO_SIGN_CACHED_WORDS
#define MAYO_SIGN_CACHED_WORDS 0
#endif
#define MAYO_L_OFFSET (MAYO_PUBLIC_SEED_BYTES + MAYO_O * MAYO_VINEGAR_BYTES)
#define MAYO_CACHE_OFFSET (MAYO_L_OFFSET + 1L * MAYO_V * MAYO_O * GF16_WORD_BYTES)
#define MQ_SECRET_LAYOUT_BYTES (MAYO_CACHE_OFFSET + 1L * MAYO_SIGN_CACHED_WORDS * GF16_WORD_BYTES)

/* The linear system is most of the signer's RAM; all else takes up to as much again, and 1 KB. */
#define MQ_SIGNER_FITS \
    (2L * MAYO_K * MAYO_O * GF16_WORD_BYTES + 1700 <= MQAVR_SRAM_BYTES || MQAVR_SRAM_BYTES >= 32768)

/* Words that do not end with an AES block are drawn with a part of one at either end. */
#if GF16_WORD_BYTES % 16
#define MAYO_GAP_WORDS 1
#else
#define MAYO_GAP_WORDS 0
#endif
#define MAYO_SLACK_BYTES (30 * MAYO_GAP_WORDS)

/* A chip of 2 KB gets the small verifier unasked. */
#define MAYO_COMPACT_VERIFIER (MQAVR_COMPACT || MQAVR_SRAM_BYTES <= 2048)

/* Whether the RAM holds so many more bytes, beside what each of the k vectors needs in every case
 * and the serial application. */
#define MAYO_ROOM_FOR(bytes) \
    ((bytes) + MAYO_K * (2L * GF16_WORD_BYTES + MAYO_N + MAYO_VECTOR_BYTES + 70) + 1300 + \
         700 * MQAVR_HARDENED <= MQAVR_SRAM_BYTES)

#ifndef MAYO_SORTING_VERIFIER
#define MAYO_SORTING_VERIFIER \
    (!MAYO_COMPACT_VERIFIER && MAYO_ROOM_FOR((MAYO_N + 5L) * GF16_WORD_BYTES))
#endif

/* With few vectors the AES unit sets the pace, and must not wait for room or to be asked. */
#define GF16_POLL_EACH_WORD (MQAVR_AES_UNIT && MAYO_K < 8)

/* So many of the longest rows share the sorting verifier's buffer with a short one. */
#ifndef MAYO_PAIRED_ROWS
#define MAYO_PAIRED_ROWS \
    (GF16_POLL_EACH_WORD && MAYO_ROOM_FOR((2L * MAYO_N - 5) * GF16_WORD_BYTES) ? 2 : MAYO_N / 2)
#endif

/* A run of the AES unit has at most 255 blocks, and the runs of two rows may be unfinished. */
#define MAYO_RUN_WORDS (254 * 16 / GF16_WORD_BYTES)
#define GF16_DRAW_RUNS (2 * ((MAYO_V - 1) / MAYO_RUN_WORDS + 2))

/* How many words the other verifier draws at a time. */
#ifndef MAYO_VERIFY_CHUNK_WORDS
#define MAYO_VERIFY_CHUNK_WORDS (MQAVR_SRAM_BYTES <= 128 * GF16_WORD_BYTES ? 8 : 16)
#endif

/* Whether the signer copies the table of products to SRAM for its pass over P1. */
#ifndef MAYO_SRAM_PRODUCTS
#define MAYO_SRAM_PRODUCTS (!MQAVR_COMPACT && MAYO_ROOM_FOR(17 * 256L + 32 * GF16_WORD_BYTES))
#endif

/* How many words the signer draws at a time while it has no flash data and the system is in use. */
#ifndef MAYO_SEED_CHUNK_WORDS
#define MAYO_SEED_CHUNK_WORDS 4
#endif

#endif
