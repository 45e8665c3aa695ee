#include "kernels/portable/stream.h"

void mqavr_aes_ofb_madd(uint8_t *sum, uint8_t width, const uint8_t *codes, uint8_t count,
                        int8_t growth, uint8_t scalar)
{
    for (uint8_t row = 0; row < count; row++, width += growth, sum += growth < 0) {
        uint8_t factor = gf_multiply(scalar, codes[row]);

        for (uint8_t column = 0; column < width; column++)
            sum[column] ^= product_value(factor, next_ofb_byte());
    }
}
