/* uint8_t mqavr_gf_monomials(uint8_t *monomials r25:24, const uint8_t *codes r23:22,
 *     uint8_t count r20, uint8_t scalar r18)
 *
 * count: 1 to 255. No stack. 12.5 cycles a monomial. */
#include "gf/gf.inc"

#define saved_y r18
#define count r20
#define mask r21
#define scalar r22
#define threshold r23
#define sum r24

.macro MONOMIAL
    ld ZL, X+
    SCALE ZL, scalar, threshold, mask
    st Y+, ZL
    ld r0, Z
    eor sum, r0
.endm

BEGIN_KERNEL mqavr_gf_monomials
    movw XL, r22
    mov scalar, r18
    movw saved_y, YL
    movw YL, r24
    THRESHOLD threshold, scalar
    ldi ZH, hi8(mqavr_gf_exp)
    clr sum
    REPEAT_IN_PAIRS count, MONOMIAL
    movw YL, saved_y
    ret
END_KERNEL mqavr_gf_monomials
