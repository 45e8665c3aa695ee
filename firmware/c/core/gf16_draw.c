#include "kernels/gf16_draw.h"

#include <string.h>

gf16_draw_state mqavr_gf16_draw;

void mqavr_gf16_draw_open(const uint8_t key[16], const uint8_t *iv)
{
    memset(mqavr_gf16_draw.runs, 0, sizeof mqavr_gf16_draw.runs);
    mqavr_gf16_draw.has_iv = iv != NULL;
    memcpy(mqavr_gf16_draw.key, key, sizeof mqavr_gf16_draw.key);
    if (iv != NULL)
        memcpy(mqavr_gf16_draw.iv, iv, sizeof mqavr_gf16_draw.iv);
}
