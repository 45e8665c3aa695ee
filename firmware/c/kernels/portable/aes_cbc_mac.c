#include "kernels/gf.h"
#include "kernels/portable/aes_unit.h"

void mqavr_aes_cbc_mac(uint8_t state[16], const uint8_t key[16], const uint8_t *blocks,
                       uint8_t count)
{
    for (; count > 0; count--, blocks += AES_BLOCK_BYTES) {
        gf_add(state, blocks, AES_BLOCK_BYTES);
        encrypt_block(state, key);
    }
}
