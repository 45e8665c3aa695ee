/* uint16_t *mqavr_gf_link_row_publicinputs(uint16_t *node r25:24, uint8_t scalar r22,
 *                                    const uint8_t *codes r21:20, const uint8_t *end r19:18)
 *
 * *end must be 0: one test then finds both a zero variable and the end of the row. No stack.
 * 15.5 cycles a monomial. */
#include "gf/gf.inc"

#define scalar r22
#define saved_y r24

/* Puts the node at Z at the head of list XL. The heads' two pages are visited in either order,
 * so that XH moves once. 11 cycles. */
.macro LINK first, first_byte, move, second, second_byte
    FOLD XL, scalar
    ld \first, X
    st X, \first_byte
    \move XH
    ld \second, X
    st X, \second_byte
    st Z+, r20
    st Z+, r21
.endm

BEGIN_KERNEL mqavr_gf_link_row_publicinputs
    tst scalar
    breq .Lzero_row
    movw ZL, r24
    movw saved_y, YL
    movw YL, r20
.Lresume:
    ldi XH, hi8(SCRATCH_LIST_HEADS)
    rjmp .Lnext
.Lpair:
    LINK r20, ZL, inc, r21, ZH
    ld XL, Y+
    tst XL
    breq .Lzero
    LINK r21, ZH, dec, r20, ZL
.Lnext:
    ld XL, Y+
    cpse XL, zero
    rjmp .Lpair
.Lzero:
    cp r18, YL
    cpc r19, YH
    brlo .Ldone
    adiw ZL, 2
    rjmp .Lresume
.Ldone:
    movw YL, saved_y
    movw r24, ZL
    ret

.Lzero_row:
    sub r18, r20
    sbc r19, r21
    .rept 2
    add r24, r18
    adc r25, r19
    .endr
    ret
END_KERNEL mqavr_gf_link_row_publicinputs
