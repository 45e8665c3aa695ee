/* void mqavr_scrub(uint8_t words r24)
 *
 * Zeroes `words` (1 to 255) times 4 bytes of free stack, then the scratch registers and flags.
 * C cannot say this, so there is no twin. Stack: what it zeroes. 1.75 cycles a byte. */
#include "kernel.inc"

BEGIN_KERNEL mqavr_scrub
    in XL, _SFR_IO_ADDR(SPL)
    in XH, _SFR_IO_ADDR(SPH)
.Lfour:
    .rept 4
    push zero
    .endr
    dec r24
    brne .Lfour
#ifdef __AVR_XMEGA__
    out _SFR_IO_ADDR(SPL), XL /* holds interrupts off until SPH is written */
    out _SFR_IO_ADDR(SPH), XH
#else
    in r0, _SFR_IO_ADDR(SREG)
    cli
    out _SFR_IO_ADDR(SPH), XH
    out _SFR_IO_ADDR(SREG), r0
    out _SFR_IO_ADDR(SPL), XL
#endif
    sub r0, r0
    clt
    .irp pair, r18, r20, r22, r24, XL, ZL
    movw \pair, r0
    .endr
    ret
END_KERNEL mqavr_scrub
