/* UOV, 0/1-UOV and MQ-Sign: the types behind mqavr.h. They differ only in uov_build_system. */
#ifndef MQAVR_UOV_TYPES_H
#define MQAVR_UOV_TYPES_H

#include "core/hash/message.h"
#include "core/public_map/public_map.h"

#define MQ_VINEGAR_BYTES UOV_VINEGAR
#define MQ_SIGN_STACK_BYTES (112 + UOV_OIL + 48 * MQAVR_PORTABLE)

typedef public_map mqavr_verify_workspace;

#if MQAVR_CAN_SIGN

/* With the vinegar fixed, the central map is constant + oil * system. */
typedef struct {
    mqavr_secret_key source;
    uint8_t vinegar[UOV_VINEGAR];
    uint8_t codes[UOV_VINEGAR + 1];
    uint8_t constant[UOV_OIL];
    uint8_t pivots[UOV_OIL];
    uint8_t system[UOV_OIL * UOV_OIL];
    uint8_t scratch[UOV_SCRATCH_BYTES];
} uov_state;

/* The room of the system and of the scratch after it. */
#define SYSTEM_ROOM(state) ((uint8_t *)(state) + offsetof(uov_state, system))

typedef uov_state mqavr_sign_workspace;
typedef uov_state mq_prepared;

/* Fills `constant` and `system` from `vinegar` and its `codes`, and leaves a flash source at the
 * oil space. */
void mqavr_uov_build_system(uov_state *state);

#endif
#endif
