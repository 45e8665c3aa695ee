/* void mqavr_gf_add_scaled(uint8_t *sum r25:24, const uint8_t *values r23:22, uint8_t scalar r20,
 *                    uint8_t count r18)
 *
 * count: 1 to 255. No stack. 19.5 cycles a value. */
#include "gf/gf.inc"

#define count r18
#define mask r19
#define scalar r20
#define threshold r21
#define saved_y r22

.macro ADD_SCALED
    ld ZL, X+
    ldi ZH, hi8(mqavr_gf_code_of)
    lpm ZL, Z
    SCALE ZL, scalar, threshold, mask
    ldi ZH, hi8(mqavr_gf_exp)
    ld r0, Z
    ld r24, Y
    eor r24, r0
    st Y+, r24
.endm

BEGIN_KERNEL mqavr_gf_add_scaled
    movw XL, r22
    movw saved_y, YL
    movw YL, r24
    THRESHOLD threshold, scalar
    REPEAT_IN_PAIRS count, ADD_SCALED
    movw YL, saved_y
    ret
END_KERNEL mqavr_gf_add_scaled
