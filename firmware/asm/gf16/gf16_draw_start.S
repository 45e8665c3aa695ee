/* void mqavr_gf16_draw_start(uint8_t *output r25:24, uint16_t first r23:22, uint8_t count r20)
 *
 * Returns while the unit runs. No stack. */
#include "gf16/gf16_draw.inc"

BEGIN_KERNEL mqavr_gf16_draw_start
    sts DRAW_LEFT, r20
    sts DRAW_OUTPUT, r24
    sts DRAW_OUTPUT + 1, r25
    sts DRAW_KEY + 16, r22
    sts DRAW_KEY + 17, r23
    AES_CONTROL AES_AUTO_bm, r25
    AES_CLEAR_READY r25
    DRAW_SET_T
    movw r22, YL
    ldi ZH, hi8(AES_KEY)
    DRAW_NEXT
    movw YL, r22
    ret
END_KERNEL mqavr_gf16_draw_start
