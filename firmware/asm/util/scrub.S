/* void mqavr_scrub(uint8_t words r24)
 *
 * Zeroes `words` (1 to 255) times 4 bytes of free stack, then the scratch registers and flags.
 * C cannot say this, so there is no twin. Stack: what it zeroes. 1.75 cycles a byte. */
#include "kernel.inc"

BEGIN_KERNEL mqavr_scrub
    in XL, SPL_IO
    in XH, SPH_IO
.Lfour:
    .rept 4
    push zero
    .endr
    dec r24
    brne .Lfour
    SET_STACK_POINTER XL, XH, r0
    sub r0, r0
    clt
    .irp pair, r18, r20, r22, r24, XL, ZL
    movw \pair, r0
    .endr
    ret
END_KERNEL mqavr_scrub
