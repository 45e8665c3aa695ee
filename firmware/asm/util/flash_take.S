/* void mqavr_flash_take(uint8_t *bytes r25:24, uint16_t count r23:22, uint32_t *cursor r21:20)
 *
 * count: 1 or more. No stack. 6 cycles a byte. */
#include "kernel.inc"

BEGIN_KERNEL mqavr_flash_take
    movw XL, r20
    LOAD_FLASH_CURSOR
    movw XL, r24
    movw r24, r22
    adiw r24, 1
    lsr r25
    ror r24
    brcc .Lodd
.Lpair:
    READ_FLASH r0, Z+
    st X+, r0
.Lodd:
    READ_FLASH r0, Z+
    st X+, r0
    sbiw r24, 1
    brne .Lpair
    movw XL, r20
    STORE_FLASH_CURSOR
    ret
END_KERNEL mqavr_flash_take
