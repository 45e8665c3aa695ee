#include "kernels/gf16_draw.h"

#include <string.h>

draw_state mqavr_draw;

void mqavr_draw_open(const uint8_t key[16], const uint8_t *iv)
{
    mqavr_draw.left = 0;
    mqavr_draw.has_iv = iv != NULL;
    memcpy(mqavr_draw.key, key, sizeof mqavr_draw.key);
    if (iv != NULL)
        memcpy(mqavr_draw.iv, iv, sizeof mqavr_draw.iv);
}
