#include "kernels/portable/portable.h"

void mqavr_gf_span_table(uint8_t *table, const uint8_t basis[8])
{
    table[0] = 0;
    for (uint8_t half = 1; half != 0; half <<= 1, basis++) {
        for (uint8_t i = 0; i < half; i++)
            table[half + i] = table[i] ^ *basis;
    }
}
