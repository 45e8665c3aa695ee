#include "kernels/gf16_draw.h"

/* The twin of mqavr_gf16_draw_start leaves nothing to wait for. */
void mqavr_gf16_draw_finish(uint8_t spared)
{
    (void)spared;
}
