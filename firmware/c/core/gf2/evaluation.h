/* The workspace of gf2/quadratic.h, apart so that a scheme's header can use it within mqavr.h. */
#ifndef MQAVR_GF2_EVALUATION_H
#define MQAVR_GF2_EVALUATION_H

#include <stdint.h>

#include "mqavr_params.h"

typedef struct {
    uint8_t values[GF2_POINTS][GF2_VECTOR_BYTES];
    uint8_t variables[GF2_POINTS][GF2_VARIABLES]; /* each 0 or 1 */
#if !MQAVR_KEY_STREAMED
    uint8_t chunk[MQAVR_CHUNK_BYTES];
#endif
} gf2_evaluation;

#endif
