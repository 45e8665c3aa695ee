#include <avr/pgmspace.h>

#include "kernels/mqq.h"

void mqavr_mqq_gather_bits(uint8_t (*permuted)[MQQ_VECTOR_BYTES],
                           const uint8_t vector[MQQ_VECTOR_BYTES], uint32_t permutations,
                           uint8_t spread[MQQ_BITS])
{
    /* With a byte for each bit, no shift has a secret distance. */
    for (uint8_t i = 0; i < MQQ_VECTOR_BYTES; i++) {
        uint8_t bits = vector[i];

        for (uint8_t bit = 0; bit < 8; bit++, bits <<= 1) {
            spread[8 * i + bit] = bits;
        }
    }
    for (uint8_t k = 0; k < 2; k++) {
        for (uint8_t i = 0; i < MQQ_VECTOR_BYTES; i++) {
            uint8_t bits = 0;

            for (uint8_t bit = 0; bit < 8; bit++) {
                bits = bits << 1 | spread[pgm_read_byte_far(permutations++)] >> 7;
            }
            permuted[k][i] = bits;
        }
    }
}
