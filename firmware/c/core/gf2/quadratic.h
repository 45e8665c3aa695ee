/* Evaluates a system of quadratic equations over GF(2) in flash or streamed, at GF2_POINTS points.
 *
 * The system is a sequence of vectors of GF2_VECTOR_BYTES, one bit for each equation: the constant
 * terms, then the coefficients of x[i] * x[j] for i <= j, row by row. */
#ifndef MQAVR_GF2_QUADRATIC_H
#define MQAVR_GF2_QUADRATIC_H

#include "core/gf2/evaluation.h"
#include "kernels/gf2.h"
#include "mqavr.h"

#define GF2_POINT_BYTES ((GF2_VARIABLES + 7) / 8)

/* `points` holds GF2_POINT_BYTES for each point, least significant bit first. Fills
 * work->values and returns MQAVR_OK, or returns MQAVR_READ_FAILED. */
mqavr_status mqavr_gf2_evaluate_publicinputs(gf2_evaluation *work, const uint8_t *points,
                                             mqavr_flash_address key, const mqavr_reader *reader);

#endif
