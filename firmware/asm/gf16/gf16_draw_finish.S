/* void mqavr_gf16_draw_finish(uint8_t spared r24)
 *
 * No stack. About 480 cycles for each block that it waits for. */
#include "gf16/gf16_draw.inc"

BEGIN_KERNEL mqavr_gf16_draw_finish
    DRAW_SET_T
    ldi r25, DRAW_RUN_BYTES
    mul r24, r25
    movw r24, r0
    clr zero
    subi r24, lo8(-(DRAW_LEFT))
    sbci r25, hi8(-(DRAW_LEFT))
.Lblock:
    movw XL, r24
    ld r0, X
    cpse r0, zero
    rjmp .Lcollect
    ret
.Lcollect:
    lds XL, DRAW_LEFT
    dec XL
    DRAW_COLLECT 1
    rjmp .Lblock
    DRAW_COLLECT_ASIDE
END_KERNEL mqavr_gf16_draw_finish
