#include "kernels/portable/stream.h"

void mqavr_aes_ctr_spread(uint8_t *sums, const uint8_t *codes, uint8_t count, const uint8_t *vector)
{
    for (uint8_t entry = 0; entry < count; entry++) {
        for (uint8_t i = 0; i < AES_CTR_WIDTH; i++)
            *sums++ ^= next_from_table() ^ product_value(codes[entry], vector[i]);
    }
}
