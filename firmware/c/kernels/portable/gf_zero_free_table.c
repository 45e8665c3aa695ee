#include "kernels/portable/portable.h"

void mqavr_gf_zero_free_table(uint8_t *table, uint8_t scalar)
{
    for (uint16_t third = 0; third < 256; third++)
        table[third] = zero_free_product(scalar, third);
}
