#include <string.h>

#include "kernels/aes.h"
#include "kernels/gf16_draw.h"

/* The twin draws every block at once. */
void mqavr_gf16_draw_start(uint8_t *output, uint16_t first, uint8_t count)
{
    uint8_t input[AES_BLOCK_BYTES] = {0};

    if (mqavr_gf16_draw.has_iv)
        memcpy(input, mqavr_gf16_draw.iv, sizeof input);
    for (; count > 0; count--, first++, output += AES_BLOCK_BYTES) {
        memset(output, 0, AES_BLOCK_BYTES);
        output[14] = first >> 8;
        output[15] = first;
        mqavr_aes_cbc_mac(output, mqavr_gf16_draw.key, input, 1);
    }
}
