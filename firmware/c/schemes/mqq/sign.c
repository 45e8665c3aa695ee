/* MQQ-SIG signing: invert the secret bijection once for each half of the digest.
 *
 * The key in flash is the paper's: the quasigroup, then the two permutations. */
#include <avr/pgmspace.h>
#include <string.h>

#include "kernels/aes.h"
#include "kernels/mqq.h"
#include "schemes/scheme.h"

#define FIRST_PERMUTATION sizeof(mqq_quasigroup)
#define SECOND_PERMUTATION (FIRST_PERMUTATION + MQQ_BITS)

static void load_quasigroup(mqavr_sign_workspace *work, mqavr_flash_address key)
{
    for (uint8_t left = 0; left < 9; left++) {
        for (uint8_t right = 0; right < 9; right++) {
            uint8_t term = pgm_read_byte_far(key++);

            work->left_known.terms[left][right] = term;
            work->right_known.terms[right][left] = term;
        }
    }
}

/* The filler stands in for the hidden equations, so it must stay secret. */
static void make_image(uint8_t image[MQQ_VECTOR_BYTES], const uint8_t digest[SHA2_DIGEST_BYTES],
                       const uint8_t seed[32], uint8_t half)
{
    memset(image, 0, AES_BLOCK_BYTES);
    mqavr_aes_cbc_mac(image, seed + half * AES_BLOCK_BYTES, digest,
                      SHA2_DIGEST_BYTES / AES_BLOCK_BYTES);
    memcpy(image + MQQ_HALF_BYTES, digest + half * MQQ_HALF_BYTES, MQQ_HALF_BYTES);
}

/* vector = S^-1 vector. Rotating a permutation by 8 rotates its output by a byte, so each result
 * is the sum of a sliding window over both outputs, and one more byte of the second. */
static void unmix(mqavr_sign_workspace *work, mqavr_flash_address key)
{
    const uint8_t *first = work->permuted[0];
    const uint8_t *second = work->permuted[1];
    uint8_t window = 0;
    uint8_t ahead;

    mqavr_mqq_gather_bits(work->permuted, work->vector, key + FIRST_PERMUTATION, work->spread);
    for (ahead = 0; ahead <= MQQ_HALF_BYTES; ahead++) {
        window ^= first[ahead] ^ second[ahead];
    }
    for (uint8_t i = 0; i < MQQ_VECTOR_BYTES; i++) {
        window ^= second[ahead];
        work->vector[i] = window;
        window ^= first[ahead] ^ first[i] ^ second[i];
        if (++ahead == MQQ_VECTOR_BYTES) {
            ahead = 0;
        }
    }
}

static void invert_central_map(mqavr_sign_workspace *work)
{
    for (uint8_t i = 1; i < MQQ_VECTOR_BYTES; i++) {
        work->vector[i] = mqavr_mqq_divide(i % 2 ? &work->right_known : &work->left_known,
                                     work->vector[i - 1], work->vector[i]);
    }
}

static void add_offset(uint8_t vector[MQQ_VECTOR_BYTES], mqavr_flash_address key)
{
    mqavr_flash_address entry = key + SECOND_PERMUTATION;

    for (uint8_t i = 0; i < MQQ_VECTOR_BYTES; i++, entry++) {
        vector[i] ^= (uint8_t)(pgm_read_byte_far(entry) << 4) ^ pgm_read_byte_far(entry + 64);
    }
}

/* The map is a bijection, so the first attempt succeeds. */
bool mqavr_scheme_sign_attempt(uint8_t *signature, const mq_message *message,
                               const mqavr_secret_key *key, uint8_t attempt,
                               mqavr_sign_workspace *work)
{
    (void)attempt;
    load_quasigroup(work, key->flash);
    for (uint8_t half = 0; half < 2; half++) {
        mqavr_keep_alive();
        make_image(work->vector, message->digest, key->seed, half);
        unmix(work, key->flash);
        invert_central_map(work);
        add_offset(work->vector, key->flash);
        unmix(work, key->flash);
        memcpy(signature + half * MQQ_VECTOR_BYTES, work->vector, MQQ_VECTOR_BYTES);
    }
    return true;
}
