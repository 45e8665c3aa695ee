#include "kernels/gf2.h"

void mqavr_gf2_add_selected_publicinputs(uint8_t sum[GF2_VECTOR_BYTES], const uint8_t *vectors,
                                   const uint8_t *selectors, uint8_t count)
{
    for (; count > 0; count--, vectors += GF2_VECTOR_BYTES) {
        if (*selectors++) {
            for (uint8_t i = 0; i < GF2_VECTOR_BYTES; i++) {
                sum[i] ^= vectors[i];
            }
        }
    }
}
