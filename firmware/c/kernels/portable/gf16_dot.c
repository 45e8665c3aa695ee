#include "kernels/gf16.h"

void mqavr_gf16_dot(uint8_t *sums, const uint8_t *words, const uint8_t *codes, uint8_t count)
{
    for (; count > 0; count--, words += GF16_WORD_BYTES)
        for (uint8_t i = 0; i < GF16_VECTORS; i++)
            mqavr_gf16_add_scaled(sums + i * GF16_SUM_BYTES, words, GF16_WORD_BYTES,
                                  *codes++ - gf16_first_page(mqavr_gf16_products));
}
