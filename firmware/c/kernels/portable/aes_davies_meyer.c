#include "kernels/gf.h"
#include "kernels/portable/aes_unit.h"

void mqavr_aes_davies_meyer(uint8_t state[16], const uint8_t *blocks, uint8_t count)
{
    uint8_t encrypted[AES_BLOCK_BYTES];

    for (; count > 0; count--, blocks += AES_BLOCK_BYTES) {
        for (uint8_t i = 0; i < AES_BLOCK_BYTES; i++)
            encrypted[i] = state[i];
        encrypt_block(encrypted, blocks);
        gf_add(state, encrypted, AES_BLOCK_BYTES);
    }
}
