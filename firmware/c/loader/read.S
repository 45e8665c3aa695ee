/* Reading flash; flash.h has the contracts. */
#include "loader/routine.inc"

/* `mqavr loader` fills this in. */
    .section .identity, "a", @progbits
    .global loader_identity
loader_identity:
    .fill IDENTITY_BYTES, 1, 0xFF
    .word LOADER_STAGING /* tells `mqavr sim` which fuses go with this file */

.macro POINT_AT_IDENTITY offset
    POINT_AT loader_identity, r23
    add ZL, \offset
    adc ZH, r1
.endm

ROUTINE read_identity
    POINT_AT_IDENTITY r22
    LEAVE copy_from_flash

ROUTINE read_page
    POINT_AT_PAGE r22, r23
copy_from_flash:
    FILL_DESTINATION READ_FLASH r0, Z+
    SET_BANK(r1)
    LEAVE checked_return

ROUTINE identity_has
    POINT_AT_IDENTITY r22
    LEAVE compare_with_flash

ROUTINE page_begins_with
    POINT_AT_PAGE r22, r23
compare_with_flash:
    movw XL, r24
    ldi r24, 1
1:  READ_FLASH r0, Z+
    ld r22, X+
    cpse r0, r22
    ldi r24, 0
    subi r20, 1
    sbci r21, 0
    brne 1b
    SET_BANK(r1)
    LEAVE checked_return

/* Leaves the address at which it stopped in r22:r21:r20, for the tags. */
ROUTINE page_is_blank
    POINT_AT_PAGE r24, r25
    ldi r24, 0
    ldi r25, PAGE_BYTES / 8
    ldi r19, 0xFF
1:  .rept 8
    READ_FLASH r0, Z+
    and r19, r0
    .endr
    cpi r19, 0xFF
    brne 2f
    dec r25
    brne 1b
    ldi r24, 1
2:  movw r20, ZL
    GET_BANK(r22)
    SET_BANK(r1)
    LEAVE checked_return
