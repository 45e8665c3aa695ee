/* void mqavr_gf_gather_products(uint8_t *terms r25:24, const uint8_t *indices r23:22,
 *                         const uint8_t *codes r21:20, uint8_t count r18)
 *
 * count: 1 to 255. No stack. 21.5 cycles a term. */
#include "gf/gf.inc"

#define saved_y r22
#define factor r24

.macro TERM
    lpm r0, Z+
    movw XL, r20
    add XL, r0
    adc XH, zero
    ld factor, X
    ld XL, Y
    PRODUCT_VALUE r0, X, XL, XH, factor
    st Y+, r0
.endm

BEGIN_KERNEL mqavr_gf_gather_products
    movw ZL, r22
    movw saved_y, YL
    movw YL, r24
    REPEAT_IN_PAIRS r18, TERM
    movw YL, saved_y
    ret
END_KERNEL mqavr_gf_gather_products
