/* Shared by the loader's assembly files. */
#include <avr/io.h>

#include "loader/layout.h"

#define IO(register) _SFR_IO_ADDR(register)
#define CCP_IOREG 0xD8
#define CCP_SPM 0x9D

.macro ROUTINE name
    .section .text.\name, "ax", @progbits
    .global \name
    .type \name, @function
\name:
.endm

/* A routine's last jump. If it is skipped, it runs again, instead of the next routine. */
.macro LEAVE target
.Lleave\@:
    jmp \target
    rjmp .Lleave\@
.endm

/* Points RAMPZ:Z at the page whose number is in high:low. */
.macro POINT_AT_PAGE low, high
    mov ZH, \low
    mov r0, \high
    lsl ZH
    rol r0
    out IO(RAMPZ), r0
    ldi ZL, 0
.endm
