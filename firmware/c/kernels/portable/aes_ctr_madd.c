#include "kernels/portable/stream.h"

void mqavr_aes_ctr_madd(uint8_t *sum, const uint8_t *codes, uint8_t count, uint8_t scalar)
{
    for (uint8_t entry = 0; entry < count; entry++) {
        uint8_t factor = gf_multiply(scalar, codes[entry]);

        for (uint8_t i = 0; i < AES_CTR_WIDTH; i++)
            sum[i] ^= product_value(factor, next_from_table());
    }
}
