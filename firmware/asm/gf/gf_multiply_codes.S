/* uint8_t mqavr_gf_multiply_codes(uint8_t *codes r25:24, const uint8_t *factors r23:22,
 *     uint8_t count r20)
 *
 * count: 1 to 255. No stack. 19 cycles a product. */
#include "gf/gf.inc"

#define saved_y r18
#define count r20
#define mask r21
#define sum r24

BEGIN_KERNEL mqavr_gf_multiply_codes
    movw saved_y, YL
    movw YL, r24
    movw XL, r22
    ldi ZH, hi8(mqavr_gf_exp)
    clr sum
.Lproduct:
    ld ZL, Y
    ld r0, X+
    MULTIPLY ZL, r0, mask
    st Y+, ZL
    ld r0, Z
    eor sum, r0
    dec count
    brne .Lproduct
    movw YL, saved_y
    ret
END_KERNEL mqavr_gf_multiply_codes
