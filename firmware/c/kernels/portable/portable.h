/* Shared by the kernels' C twins. */
#ifndef MQAVR_PORTABLE_H
#define MQAVR_PORTABLE_H

#include "kernels/gf.h"
#include "mqavr.h"

/* The value of scalar * A, where `third` is the code of A / 3 and A is not zero. */
static inline uint8_t zero_free_product(uint8_t scalar, uint8_t third)
{
    uint16_t exponent = scalar + third;
    return mqavr_gf_exp[256 + (uint8_t)(exponent + (exponent >> 8))] & gf_nonzero_mask(scalar);
}

static inline uint8_t product_value(uint8_t left_code, uint8_t right_code)
{
    return mqavr_gf_exp[gf_multiply(left_code, right_code)];
}

#endif
