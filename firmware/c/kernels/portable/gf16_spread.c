#include "kernels/gf16.h"

void mqavr_gf16_spread(uint8_t *sums, const uint8_t *word, const uint8_t *scalars, uint8_t count,
                       uint16_t stride)
{
    for (; count > 0; count--, sums += stride)
        mqavr_gf16_add_scaled(sums, word, GF16_WORD_BYTES, *scalars++);
}
