/* void mqavr_gf_to_codes(uint8_t *codes r25:24, const uint8_t *values r23:22, uint8_t count r20)
 *
 * count: 1 to 255. Stack: 2. 8.5 cycles a value. */
#include "gf/gf.inc"

#define count r20
#define sum r21

.macro TO_CODE
    ld ZL, X+
    eor sum, ZL
    lpm r0, Z
    st Y+, r0
.endm

BEGIN_KERNEL mqavr_gf_to_codes
    push YL
    push YH
    movw YL, r24
    movw XL, r22
    ldi ZH, hi8(mqavr_gf_code_of)
    clr sum
    REPEAT_IN_PAIRS count, TO_CODE
    mov ZL, sum
    lpm r0, Z
    st Y, r0
    pop YH
    pop YL
    ret
END_KERNEL mqavr_gf_to_codes
