#include "kernels/gf16.h"

void mqavr_gf16_add_shifted(uint8_t *sum, const uint8_t *bytes, uint8_t count, uint8_t places)
{
    for (sum += places / 2; count > 0; count--, sum++, bytes++) {
        if (places & 1) {
            sum[0] ^= gf16_swap(*bytes) & 0xF0;
            sum[1] ^= gf16_swap(*bytes) & 0x0F;
        } else {
            sum[0] ^= *bytes;
        }
    }
}
