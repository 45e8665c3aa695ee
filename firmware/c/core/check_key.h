/* Verification with a private check key (Boschini, Fiore and Pagnin 2022; Banegas, Le Dévéhat and
 * Smith 2025).
 *
 * A signature s is valid if P(s) + t = 0, in m equations. The check key holds k secret random
 * combinations of them: for a random m by k matrix R, each monomial's entry of P times R, and then
 * the rows of R, which the elements of t multiply. If P(s) + t is not zero, (P(s) + t) R is
 * uniform, and so zero with probability 256^-k. */
#ifndef MQAVR_CHECK_KEY_H
#define MQAVR_CHECK_KEY_H

#include "mqavr.h"

/* MQAVR_OK if the key's `width` forms at the point match the digest, and else MQAVR_INVALID.
 *
 * `point` has CHECK_KEY_VARIABLES codes and one spare byte, and `digest` PUBLIC_MAP_EQUATIONS
 * values. `room` is CHECK_KEY_ROOM(batch) bytes of scratch; a larger batch is faster. The time
 * depends on the point and the digest, never on the key, of which only the verdict remains. */
mqavr_status mqavr_check_point(uint8_t *point, const uint8_t *digest, mqavr_flash_address key,
                               uint8_t width, uint8_t *room, uint16_t batch);

/* For a signer, whose workspace begins with the point and has room after it. */
#define CHECK_KEY_BATCH_IN(bytes) (((bytes) - (CHECK_KEY_VARIABLES + 1) - CHECK_KEY_ROOM(0)) / 2)

static inline mqavr_status check_point_in(uint8_t *workspace, uint16_t bytes, const uint8_t *digest,
                                          mqavr_flash_address key)
{
    return mqavr_check_point(workspace, digest, key, MQAVR_SIGN_CHECK_BITS / 8,
                             workspace + CHECK_KEY_VARIABLES + 1, CHECK_KEY_BATCH_IN(bytes));
}

#endif
