/* Vectors over GF(2) of GF2_VECTOR_BYTES. The time depends on the selectors, which are public. */
#ifndef MQAVR_GF2_H
#define MQAVR_GF2_H

#include <stdint.h>

#include "mqavr_params.h"

/* Adds to `sum` each of `count` (1 to 255) vectors whose selector is 1. */
void mqavr_gf2_add_selected_publicinputs(uint8_t sum[GF2_VECTOR_BYTES], const uint8_t *vectors,
                                         const uint8_t *selectors, uint8_t count);

#endif
