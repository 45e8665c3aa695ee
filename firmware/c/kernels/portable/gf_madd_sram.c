#include "kernels/portable/portable.h"

void mqavr_gf_madd_sram(uint8_t *sum, const uint8_t *codes, uint8_t count, const uint8_t *matrix)
{
    for (uint8_t row = 0; row <= count; row++) {
        uint8_t scalar = codes[row];

        for (uint8_t column = 0; column < GF_MADD_SRAM_WIDTH; column++)
            sum[column] ^= zero_free_product(scalar, *matrix++);
    }
}
