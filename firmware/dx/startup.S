; The vectors and the start-up code of an AVR128DA or DB, for an avr-libc that has none. libgcc
; copies .data and clears .bss in section .init4, between the two halves below.

#include <avr/io.h>

.macro VECTOR number
        .weak   __vector_\number
        .set    __vector_\number, __bad_interrupt
        jmp     __vector_\number
.endm

        .section .vectors, "ax", @progbits
        .global __vectors
__vectors:
        jmp     __init
        .altmacro
        .set    number, 1
        .rept   _VECTORS_SIZE / 4 - 1
        VECTOR  %number
        .set    number, number + 1
        .endr
        .noaltmacro

        .text
        .global __bad_interrupt
__bad_interrupt:
        jmp     __vectors

        .section .init0, "ax", @progbits
        .global __init
__init:
        clr     r1
        out     _SFR_IO_ADDR(SREG), r1
        ldi     r28, lo8(__stack)
        ldi     r29, hi8(__stack)
        out     _SFR_IO_ADDR(SPL), r28
        out     _SFR_IO_ADDR(SPH), r29

        .section .init9, "ax", @progbits
        call    main
        jmp     exit
