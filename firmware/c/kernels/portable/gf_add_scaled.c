#include "kernels/portable/portable.h"

void mqavr_gf_add_scaled(uint8_t *sum, const uint8_t *values, uint8_t scalar, uint8_t count)
{
    for (uint8_t i = 0; i < count; i++)
        sum[i] ^= product_value(scalar, gf_code(values[i]));
}
