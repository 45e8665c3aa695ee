; void time_instructions(uint8_t laps[56]): see hal/selftest.h. host/device/selftest.py lists the
; same instructions. The first two laps have nothing between them, and give what a lap itself takes.
;
; Clobbers: r0, r18, X, Z

#include "hal/family.h"

#if defined FAMILY_XMEGA
#define COUNT_LOW TCC0_CNT
#elif defined FAMILY_DX
#define COUNT_LOW TCB0_CNT
#else
#define COUNT_LOW TCNT1L
#endif

.macro TIME instruction:vararg
        \instruction
1:      rcall   lap
.endm

        .section .text.time_instructions, "ax", @progbits
        .global time_instructions
time_instructions:
        movw    XL, r24
        movw    ZL, r24
        adiw    ZL, 48          ; behind the laps
        rcall   lap
        TIME
        TIME    ld r0, Z+
        TIME    ld r0, -Z
        TIME    ldd r0, Z + 1
        TIME    lds r0, RAMEND
        TIME    st Z+, r1
        TIME    st -Z, r1
        TIME    std Z + 1, r1
        TIME    push r1
        TIME    pop r0
        TIME    lpm r0, Z
        TIME    in r0, _SFR_IO_ADDR(SREG)
        TIME    out _SFR_IO_ADDR(SREG), r0
        TIME    adiw ZL, 1
        TIME    mul r1, r1      ; r1 stays zero
        TIME    add r1, r1      ; sets the zero flag
        TIME    breq 1f
        TIME    brne 1f
        TIME    rjmp 1f
        TIME    rcall return
        ldi     ZL, lo8(SREG)
        ldi     ZH, hi8(SREG)
        TIME    ld r0, Z        ; with the two LDI
        nop                     ; or the linker turns the last RCALL into a jump
return:
        ret

lap:
        lds     r18, COUNT_LOW
        st      X+, r18
        ret
