/* DualModeMS in either mode: the types behind mqavr.h. */
#ifndef MQAVR_DUALMODEMS_TYPES_H
#define MQAVR_DUALMODEMS_TYPES_H

#include "core/hash/message.h"

#define DUAL_DIGEST_BYTES MQ_DIGEST_BYTES

#if MQAVR_SIGNATURE_STREAMED

#include "kernels/symbol.h"

#define DUAL_POSITION_BYTES 3
#define DUAL_CHUNK_SYMBOLS (MQAVR_CHUNK_BYTES * 8 / DUAL_SYMBOL_BITS)
#define DUAL_RUN_SYMBOLS 12 /* the most whose bits can be counted in a byte */

/* One bit for each inner signature, so that an equation meets all of them at once. */
typedef uint8_t dual_lanes[GF2_VECTOR_BYTES];

/* What the verifier keeps of a combination of the equations, which is too long to hold. */
typedef struct {
    dual_lanes values;
    code_symbol symbols[DUAL_OPENINGS];
} dual_combination;

typedef struct {
    shake256 hash;
    uint8_t positions[DUAL_OPENINGS][DUAL_POSITION_BYTES];
    dual_lanes variables[GF2_VARIABLES];
    uint8_t mix[DUAL_COMBINATIONS][DUAL_DIGEST_BYTES];
    dual_combination combinations[DUAL_COMBINATIONS];
    code_symbol chunk[DUAL_CHUNK_SYMBOLS];
    union {
        symbol_table multiples;
        uint8_t selectors[DUAL_RUN_SYMBOLS * DUAL_SYMBOL_BITS];
        uint8_t node[DUAL_DIGEST_BYTES];
    };
} mqavr_verify_workspace;

#else

#include "core/gf2/evaluation.h"

typedef gf2_evaluation mqavr_verify_workspace;

#endif

#endif
