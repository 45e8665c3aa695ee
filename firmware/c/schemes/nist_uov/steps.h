/* The steps of the specification's UOV.Sign that more than one file takes. */
#ifndef MQAVR_NIST_STEPS_H
#define MQAVR_NIST_STEPS_H

#include "schemes/scheme.h"

/* The vinegar: SHAKE256(message, salt, secret seed, attempt). `hash` is scratch. */
static inline void nist_draw_vinegar(uint8_t *vinegar, const mq_message *message,
                                     const mqavr_secret_key *key, uint8_t attempt, shake256 *hash)
{
    *hash = message->hash;
    mqavr_shake256_absorb(hash, key->seed, sizeof key->seed);
    mqavr_shake256_absorb(hash, &attempt, 1);
    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, vinegar, NIST_VINEGAR_BYTES);
}

/* Adds O x to the NIST_VINEGAR_BYTES of `sum`, for the oil space O of solving.key and the values x
 * in solving.oil. Overwrites `codes`. */
void mqavr_nist_add_oil_image(uint8_t *sum, nist_state *state);

#endif
