#include "kernels/portable/portable.h"

uint8_t mqavr_gf_monomials(uint8_t *monomials, const uint8_t *codes, uint8_t count, uint8_t scalar)
{
    uint8_t sum = 0;

    for (uint8_t i = 0; i < count; i++) {
        monomials[i] = gf_multiply(scalar, codes[i]);
        sum ^= mqavr_gf_exp[monomials[i]];
    }
    return sum;
}
