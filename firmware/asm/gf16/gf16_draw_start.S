/* void mqavr_gf16_draw_start(uint8_t *output r25:24, uint16_t first r23:22, uint8_t count r20)
 *
 * Returns while the unit runs. No stack. */
#include "gf16/gf16_draw.inc"

BEGIN_KERNEL mqavr_gf16_draw_start
    ldi ZL, lo8(DRAW_RUNS - DRAW_RUN_BYTES)
    ldi ZH, hi8(DRAW_RUNS - DRAW_RUN_BYTES)
.Lnext_run:
    adiw ZL, DRAW_RUN_BYTES
    ldd r0, Z + 2
    cpse r0, zero
    rjmp .Lnext_run
    .irp register, r23, r22, r20, r24, r25
    st Z+, \register
    .endr
    cpi ZL, lo8(DRAW_RUNS + DRAW_RUN_BYTES)
    breq .Lunit_is_idle
    ret
.Lunit_is_idle:
    AES_CONTROL AES_AUTO_bm, r25
    AES_CLEAR_READY r25
    DRAW_SET_T
    ldi ZH, hi8(AES_KEY)
    DRAW_NEXT
    ret
    DRAW_NEXT_ASIDE
END_KERNEL mqavr_gf16_draw_start
