/* void mqavr_gf16_add_shifted(uint8_t *sum r25:24, const uint8_t *bytes r23:22, uint8_t count r20,
 *                             uint8_t places r18)
 *
 * No stack. 7.5 cycles a byte for an even number of places, and 12.5 for an odd one. */
#include "gf16/gf16.inc"

#define carried r22 /* the high nibble of the byte before, as a low one */

.macro WHOLE_BYTE
    ld r24, X+
    ld r0, Z
    eor r0, r24
    st Z+, r0
.endm

.macro SPLIT_BYTE
    ld r24, X+
    swap r24
    ld r0, Z
    eor r0, carried
    mov carried, r24
    andi carried, 0x0F
    eor r24, carried
    eor r0, r24
    st Z+, r0
.endm

BEGIN_KERNEL mqavr_gf16_add_shifted
    movw XL, r22
    movw ZL, r24
    lsr r18
    brcs .Lodd_places
    add ZL, r18
    adc ZH, zero
    REPEAT_IN_PAIRS r20, WHOLE_BYTE
    ret
.Lodd_places:
    add ZL, r18
    adc ZH, zero
    clr carried
    REPEAT_IN_PAIRS r20, SPLIT_BYTE
    ld r0, Z
    eor r0, carried
    st Z, r0
    ret
END_KERNEL mqavr_gf16_add_shifted
