/* enTTS with the parameter l = ENTTS_L: the types behind mqavr.h. */
#ifndef MQAVR_ENTTS_TYPES_H
#define MQAVR_ENTTS_TYPES_H

#include "core/hash/message.h"
#include "core/public_map/public_map.h"

#define MQ_SIGN_STACK_BYTES (112 + MQ_DIGEST_BYTES + 48 * MQAVR_PORTABLE)

typedef public_map mqavr_verify_workspace;

typedef struct {
    mqavr_secret_key source;
    uint8_t pivots[ENTTS_LAYER];
    uint8_t codes[ENTTS_VARIABLES + 1];
    uint8_t terms[ENTTS_VARIABLES];
    uint8_t system[ENTTS_LAYER * ENTTS_LAYER];
} mqavr_sign_workspace;

#endif
