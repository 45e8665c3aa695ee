#include "kernels/portable/portable.h"

void mqavr_gf_madd_flash(uint8_t *sum, uint16_t width, const uint8_t *codes, uint8_t count,
                  uint32_t *cursor)
{
    uint32_t address = *cursor;

    while (width > 0) {
        uint8_t strip = width < GF_STRIP ? width : GF_STRIP;

        for (uint8_t row = 0; row <= count; row++) {
            uint8_t scalar = codes[row];

            for (uint8_t column = 0; column < strip; column++)
                sum[column] ^= zero_free_product(scalar, pgm_read_byte_far(address++));
        }
        sum += strip;
        width -= strip;
    }
    *cursor = address;
}
