/* Shared by the C twins of the GF(16) kernels. */
#ifndef MQAVR_PORTABLE_GF16_TWINS_H
#define MQAVR_PORTABLE_GF16_TWINS_H

#include <avr/pgmspace.h>

#include "kernels/gf16.h"

static inline uint8_t gf16_product(uint8_t scalar, uint8_t byte)
{
    return pgm_read_byte(&mqavr_gf16_products[(uint16_t)scalar << 8 | byte]);
}

#endif
