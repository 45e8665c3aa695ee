/* void mqavr_wipe(void *memory r25:24, size_t length r23:22)
 *
 * Any length. No stack. 1.25 cycles a byte. */
#include "kernel.inc"

BEGIN_KERNEL mqavr_wipe
    movw XL, r24
    movw r24, r22
    rjmp .Lsixteen_left
.Lsixteen:
    .rept 16
    st X+, zero
    .endr
.Lsixteen_left:
    sbiw r24, 16
    brcc .Lsixteen
    andi r24, 15
    breq .Ldone
.Lone:
    st X+, zero
    dec r24
    brne .Lone
.Ldone:
    ret
END_KERNEL mqavr_wipe
