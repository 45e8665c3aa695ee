/* void mqavr_read_flash(void *bytes r25:24, mqavr_flash_address address r23:20,
 *                       size_t length r19:18)
 *
 * Any length. No stack. */
#include "kernel.inc"

BEGIN_KERNEL mqavr_read_flash
    movw XL, r24
    movw ZL, r20
    SET_FLASH_BANK r22
    rjmp .Lcount
.Lbyte:
    READ_FLASH r0, Z+
    st X+, r0
.Lcount:
    subi r18, 1
    sbci r19, 0
    brcc .Lbyte
    CLEAR_FLASH_BANK
    ret
END_KERNEL mqavr_read_flash
