/* MQQ-SIG in MQQ_BITS variables: the types behind mqavr.h. */
#ifndef MQAVR_MQQ_TYPES_H
#define MQAVR_MQQ_TYPES_H

#include "core/gf2/evaluation.h"
#include "core/hash/message.h"
#include "kernels/mqq.h"

#define MQQ_HALF_BYTES (MQQ_BITS / 16)

/* Covers the deepest build: portable kernels, and AES in software. */
#define MQ_SIGN_STACK_BYTES 128

typedef struct {
    mqq_quasigroup left_known, right_known;
    uint8_t vector[MQQ_VECTOR_BYTES];
    uint8_t permuted[2][MQQ_VECTOR_BYTES];
    uint8_t spread[MQQ_BITS];
} mqavr_sign_workspace;

typedef gf2_evaluation mqavr_verify_workspace;

#endif
