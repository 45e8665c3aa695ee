; void scrub_stack(void)
;
; Zeroes the SRAM from the end of the static data to the stack pointer, where finished calls and
; interrupts have left saved registers, and then the registers that a callee may clobber.
;
; Clobbers: r0, r18 to r27, Z
; Stack:    the return address
; Cycles:   about 1.5 a free byte

#include "hal/family.h"

#define left r24

        .section .text.scrub_stack, "ax", @progbits
        .global scrub_stack
        .type   scrub_stack, @function
scrub_stack:
#ifdef FAMILY_MEGA
        call    eeprom_forget
#endif
        ldi     XL, lo8(__heap_start)
        ldi     XH, hi8(__heap_start)
        in      left, _SFR_IO_ADDR(SPL)
        in      r25, _SFR_IO_ADDR(SPH)
        sub     left, XL
        sbc     r25, XH                 ; one less than the free bytes
        rjmp    2f
1:      .rept   8
        st      X+, r1
        .endr
2:      sbiw    left, 8
        brcc    1b
        adiw    left, 8
3:      st      X+, r1
        sbiw    left, 1
        brcc    3b

        .irp    register, r0, r18, r19, r20, r21, r22, r23, r24, r25, r26, r27, r30, r31
        clr     \register
        .endr
        ret
        .size   scrub_stack, . - scrub_stack
