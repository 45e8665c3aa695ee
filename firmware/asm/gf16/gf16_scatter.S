/* void mqavr_gf16_scatter(uint8_t *sums r25:24, const uint8_t *word r23:22,
 *                         const uint8_t *places r21:20, uint8_t count r18, uint8_t stride r16)
 *
 * A strip of the word stays in registers: first as it is, for the even places, then moved up by one
 * element, for the odd ones. Stack: 24. 4 cycles a byte for each place, and 7 besides. */
#include "gf16/gf16.inc"

#define left r23
#define count r24
#define stride r25

.macro ADD_TO_SUM register
    ld r0, Y
    eor r0, \register
    st Y+, r0
.endm

/* With the nibbles swapped, takes the low one from the register below. YL holds 0x0F. */
.macro TAKE_LOW_NIBBLE register
    mov r0, \register
    eor r0, \register - 1
    and r0, YL
    eor \register, r0
.endm

/* Adds `width` registers at those of the places from Z whose lowest bit is `odd`. Keeps X and Z. */
.macro ADD_AT_PLACES width, odd
    mov left, count
.Lplace\@:
    lpm r0, Z+
    .if \odd
    sbrs r0, 0
    .else
    sbrc r0, 0
    .endif
    rjmp .Lother\@
    lsr r0
    movw YL, XL
    add YL, r0
    adc YH, zero
    EACH 2, \width, ADD_TO_SUM
.Lother\@:
    add XL, stride
    adc XH, zero
    LONG_LOOP left, .Lplace\@
    sub ZL, count
    sbc ZH, zero
    mul count, stride
    sub XL, r0
    sbc XH, r1
    clr zero
.endm

/* Takes the strip of the word at Y, and of the first sum at X; leaves both at the next strip. */
.macro SCATTER_STRIP offset, width
    EACH 2, \width, ld, Y+
    EACH 28, 2, push
    ADD_AT_PLACES \width, 0
    EACH 2, \width, swap
    clr 2 + \width
    ldi YL, 0x0F
    EACH_DOWN 3, \width, TAKE_LOW_NIBBLE
    com YL
    and r2, YL
    ADD_AT_PLACES (\width+1), 1
    EACH_DOWN 28, 2, pop
    adiw XL, \width
.endm

BEGIN_KERNEL mqavr_gf16_scatter
    SAVE_REGISTERS
    movw XL, r24
    movw YL, r22
    movw ZL, r20
    mov count, r18
    mov stride, r16
    EACH_STRIP SCATTER_STRIP
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_gf16_scatter
