#include "kernels/portable/aes_unit.h"

void mqavr_aes_wipe(void)
{
    AES.CTRL = AES_RESET_bm;
    AES.CTRL = 0;
    for (uint8_t i = 0; i < AES_BLOCK_BYTES; i++) {
        AES.KEY = 0;
        AES.STATE = 0;
    }
}
