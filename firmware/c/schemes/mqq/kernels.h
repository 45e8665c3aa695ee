/* The kernels of MQQ-SIG signing. Both run in constant time. */
#ifndef MQAVR_MQQ_KERNELS_H
#define MQAVR_MQQ_KERNELS_H

#include "mqavr.h"

/* Bit i of permuted[k] becomes bit permutations[k][i] of `vector`, counting from the most
 * significant bit of the first byte. `spread` is scratch, and is left holding the vector. */
void mqavr_mqq_gather_bits(uint8_t permuted[2][MQQ_VECTOR_BYTES],
                           const uint8_t vector[MQQ_VECTOR_BYTES], mqavr_flash_address permutations,
                           uint8_t spread[MQQ_BITS]);

/* Returns the other operand of a product. */
uint8_t mqavr_mqq_divide(const mqq_quasigroup *quasigroup, uint8_t known, uint8_t product);

#endif
