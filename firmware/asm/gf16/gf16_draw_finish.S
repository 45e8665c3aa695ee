/* void mqavr_gf16_draw_finish(void)
 *
 * No stack. About 475 cycles for each block that is left. */
#include "gf16/gf16_draw.inc"

BEGIN_KERNEL mqavr_gf16_draw_finish
    DRAW_SET_T
.Lblock:
    DRAW_STEP .Lidle
    rjmp .Lblock
.Lidle:
    ret
END_KERNEL mqavr_gf16_draw_finish
