#include <avr/pgmspace.h>
#include <string.h>

#include "kernels/sha2_compress.h"

#define ROTATE(x, bits) ((x) >> (bits) | (x) << (8 * SHA2_WORD_BYTES - (bits)))

#if SHA2_WORD_BYTES == 4
#define BIG_SIGMA0(x) (ROTATE(x, 2) ^ ROTATE(x, 13) ^ ROTATE(x, 22))
#define BIG_SIGMA1(x) (ROTATE(x, 6) ^ ROTATE(x, 11) ^ ROTATE(x, 25))
#define SMALL_SIGMA0(x) (ROTATE(x, 7) ^ ROTATE(x, 18) ^ (x) >> 3)
#define SMALL_SIGMA1(x) (ROTATE(x, 17) ^ ROTATE(x, 19) ^ (x) >> 10)
#define SWAP_BYTES __builtin_bswap32
#else
#define BIG_SIGMA0(x) (ROTATE(x, 28) ^ ROTATE(x, 34) ^ ROTATE(x, 39))
#define BIG_SIGMA1(x) (ROTATE(x, 14) ^ ROTATE(x, 18) ^ ROTATE(x, 41))
#define SMALL_SIGMA0(x) (ROTATE(x, 1) ^ ROTATE(x, 8) ^ (x) >> 7)
#define SMALL_SIGMA1(x) (ROTATE(x, 19) ^ ROTATE(x, 61) ^ (x) >> 6)
#define SWAP_BYTES __builtin_bswap64
#endif

enum { A, B, C, D, E, F, G, H, WORKING_WORDS };

/* The block is a ring of the last 16 words of the message schedule, big-endian. */
static uint8_t *ring_slot(sha2 *hash, uint8_t round)
{
    return hash->block + (round & 15) * SHA2_WORD_BYTES;
}

static sha2_word read_ring(sha2 *hash, uint8_t round)
{
    sha2_word word;

    memcpy(&word, ring_slot(hash, round), sizeof word);
    return SWAP_BYTES(word);
}

static void extend_schedule(sha2 *hash, uint8_t round)
{
    sha2_word older = read_ring(hash, round - 15);
    sha2_word newer = read_ring(hash, round - 2);
    sha2_word word = SWAP_BYTES(read_ring(hash, round - 16) + SMALL_SIGMA0(older) +
                                read_ring(hash, round - 7) + SMALL_SIGMA1(newer));

    memcpy(ring_slot(hash, round), &word, sizeof word);
}

void mqavr_sha2_compress(sha2 *hash)
{
    sha2_word v[WORKING_WORDS];

    memcpy(v, hash->state, sizeof v);
    for (uint8_t round = 0; round < SHA2_ROUNDS; round++) {
        sha2_word sum;

        if (round >= 16) {
            extend_schedule(hash, round);
        }
        memcpy_P(&sum, &mqavr_sha2_round_constants[round], sizeof sum);
        sum += read_ring(hash, round) + v[H] + BIG_SIGMA1(v[E]) + ((v[E] & v[F]) ^ (~v[E] & v[G]));
        v[D] += sum;
        sum += BIG_SIGMA0(v[A]) + ((v[A] & v[B]) ^ (v[A] & v[C]) ^ (v[B] & v[C]));
        memmove(&v[B], &v[A], sizeof v - sizeof v[H]);
        v[A] = sum;
    }
    for (uint8_t i = 0; i < WORKING_WORDS; i++) {
        hash->state[i] += v[i];
    }
}
