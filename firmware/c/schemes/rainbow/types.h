/* Rainbow: the types behind mqavr.h. */
#ifndef MQAVR_RAINBOW_TYPES_H
#define MQAVR_RAINBOW_TYPES_H

#include "core/hash/message.h"
#include "core/public_map/public_map.h"

#define MQ_SIGN_STACK_BYTES (112 + MQ_DIGEST_BYTES + 48 * MQAVR_PORTABLE)

typedef public_map mqavr_verify_workspace;

typedef struct {
    mqavr_secret_key source;
    uint8_t codes[RAINBOW_VINEGAR + RAINBOW_OIL_1 + 1];
    uint8_t pivots[RAINBOW_LARGER_OIL];
    union {
        uint8_t system[RAINBOW_LARGER_OIL * RAINBOW_LARGER_OIL];
        uint8_t monomials[255];
    };
} mqavr_sign_workspace;

#endif
