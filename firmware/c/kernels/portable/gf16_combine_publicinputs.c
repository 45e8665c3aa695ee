#include "kernels/gf16.h"

void mqavr_gf16_combine_publicinputs(uint8_t *sum, const uint8_t *words, const uint8_t *scalars,
                                     uint8_t count)
{
    for (; count > 0; count--, scalars++, words += GF16_WORD_BYTES)
        for (uint8_t at = 0; at < GF16_WORD_BYTES; at++)
            sum[at] ^= gf16_multiply_public(words[at], *scalars);
}
