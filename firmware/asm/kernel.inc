/* Shared by all kernels. They follow avr-gcc's convention: arguments from r25 down, r2-r17 and
 * Y preserved, r1 zero and RAMPZ zero on entry and on return. Cycle costs are the XMEGA's. */
#pragma once

#include <avr/io.h>

#include "arch.inc"
#include "mqavr_params.h"

#define zero r1

.macro KERNEL_ENTRY name
    .global \name
    .type \name, @function
\name:
.endm

.macro BEGIN_KERNEL name
    .section .text.\name, "ax", @progbits
    KERNEL_ENTRY \name
.endm

/* For a kernel that uses JUMP_TO_Z. */
.macro BEGIN_LOW_KERNEL name
    LOW_CODE_SECTION \name
    KERNEL_ENTRY \name
.endm

.macro END_KERNEL name
    .size \name, . - \name
.endm

/* Expands `action register, arguments` for `count` registers from number `first`. */
.macro EACH first, count, action, arguments:vararg
    .set .Leach, \first
    .rept \count
    .ifb \arguments
    \action .Leach
    .else
    \action .Leach, \arguments
    .endif
    .set .Leach, .Leach + 1
    .endr
.endm

/* The same from the last register down. */
.macro EACH_DOWN first, count, action
    .set .Leach_down, \first + \count
    .rept \count
    .set .Leach_down, .Leach_down - 1
    \action .Leach_down
    .endr
.endm

.macro STORE register, pointer
    st \pointer, \register
.endm

/* Runs the macro `body` `count` times (1 to 255; it is used up), two to a round: 1.5 cycles less
 * each, for 4 more in all. */
.macro REPEAT_IN_PAIRS count, body
    lsr \count
    brcc .Lpair\@
    inc \count
    rjmp .Lodd\@
.Lpair\@:
    \body
.Lodd\@:
    \body
    dec \count
    brne .Lpair\@
.endm

/* 18 cycles */
.macro SAVE_REGISTERS
    EACH 2, 16, push
    push YL
    push YH
.endm

/* 36 cycles */
.macro RESTORE_REGISTERS
    pop YH
    pop YL
    EACH_DOWN 2, 16, pop
.endm

/* RAMPZ:Z = the flash address that X points to. Uses r0; X ends 3 bytes on. */
.macro LOAD_FLASH_CURSOR
    ld ZL, X+
    ld ZH, X+
    ld r0, X+
    SET_FLASH_BANK r0
.endm

/* The reverse, for the same X as on entry to LOAD_FLASH_CURSOR. Clears RAMPZ. */
.macro STORE_FLASH_CURSOR
    GET_FLASH_BANK r0
    CLEAR_FLASH_BANK
    st X+, ZL
    st X+, ZH
    st X+, r0
.endm
