#include "kernels/gf16.h"

void mqavr_gf16_dot_sram(uint8_t *sums, const uint8_t *words, const uint8_t *codes, uint8_t count)
{
    for (; count > 0; count--, words += GF16_WORD_BYTES) {
        for (uint8_t i = 0; i < GF16_VECTORS; i++) {
            const uint8_t *page = (const uint8_t *)((uintptr_t)*codes++ << 8);
            uint8_t *sum = sums + i * GF16_SUM_BYTES;

            for (uint8_t at = 0; at < GF16_WORD_BYTES; at++)
                sum[at] ^= page[words[at]];
        }
    }
}
