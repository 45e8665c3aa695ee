#include "kernels/portable/portable.h"

uint8_t mqavr_gf_multiply_codes(uint8_t *codes, const uint8_t *factors, uint8_t count)
{
    uint8_t sum = 0;

    for (uint8_t i = 0; i < count; i++) {
        codes[i] = gf_multiply(codes[i], factors[i]);
        sum ^= mqavr_gf_exp[codes[i]];
    }
    return sum;
}
