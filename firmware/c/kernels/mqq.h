/* The kernels of MQQ-SIG signing. Both run in constant time. */
#ifndef MQAVR_MQQ_H
#define MQAVR_MQQ_H

#include <stdint.h>

#include "mqavr_params.h"

#define MQQ_VECTOR_BYTES (MQQ_BITS / 8)

/* Entry [i][j] is the byte that known[i] * unknown[j] adds to the quasigroup's product. Bit 0 of
 * an operand is its most significant, and bit 8 is a constant 1. */
typedef struct {
    uint8_t terms[9][9];
} mqq_quasigroup;

/* Bit i of permuted[k] becomes bit permutations[k][i] of `vector`, for k = 0 and 1, counting from
 * the top bit of the first byte. `spread` is scratch, and is left holding the vector. */
void mqavr_mqq_gather_bits(uint8_t (*permuted)[MQQ_VECTOR_BYTES],
                           const uint8_t vector[MQQ_VECTOR_BYTES], uint32_t permutations,
                           uint8_t spread[MQQ_BITS]);

/* Returns the other operand of a product. */
uint8_t mqavr_mqq_divide(const mqq_quasigroup *quasigroup, uint8_t known, uint8_t product);

#endif
