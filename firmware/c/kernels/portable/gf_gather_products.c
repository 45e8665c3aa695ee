#include "kernels/portable/portable.h"

void mqavr_gf_gather_products(uint8_t *terms, const uint8_t *indices, const uint8_t *codes,
                              uint8_t count)
{
    for (uint8_t i = 0; i < count; i++)
        terms[i] = product_value(terms[i], codes[pgm_read_byte(indices + i)]);
}
