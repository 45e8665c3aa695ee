/* Shared by the loader's assembly files. */
#include "loader/layout.h"

#define IO(register) _SFR_IO_ADDR(register)
#define VECTOR_BYTES 4
#define PASTE_AS_WRITTEN(first, second, third) first##second##third
#define PASTE(first, second, third) PASTE_AS_WRITTEN(first, second, third)

.macro FIRST_VECTORS
    .section .vectors, "ax", @progbits
    .global __vectors
__vectors:
    jmp reset
    jmp reset
    jmp confirm_entry
    jmp ask_entry
    jmp download_entry
.endm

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

/* Stores r21:r20 bytes at r25:r24, each from an instruction that loads r0. Uses X, r18 and r19.
 *
 * A skip in the caller may have spoilt either number. Bytes that reached the I/O registers could move
 * the stack, or turn on an interrupt, whose vector is the application's. So this restarts if they
 * would begin below the SRAM or wrap around to there; and no skip in the loop prolongs it by much. */
.macro FILL_DESTINATION load:vararg
    movw XL, r24
    movw r18, XL
    add r18, r20
    adc r19, r21
    brcs 1f
    cpi XH, hi8(RAMSTART)
    brsh 3f
1:  jmp restart
2:  \load
    st X+, r0
3:  subi r20, 1
    sbci r21, 0
    brcc 2b
.endm

/* A bank is 64 KB of flash. On a chip with only one, r1 must be zero. */
#ifdef __AVR_HAVE_ELPMX__
#define READ_FLASH elpm
#define SET_BANK(register) out IO(RAMPZ), register
#define GET_BANK(register) in register, IO(RAMPZ)
#else
#define READ_FLASH lpm
#define SET_BANK(register)
#define GET_BANK(register) mov register, r1
#endif

/* Points the bank and Z at a label or an address. */
.macro POINT_AT address, scratch
    ldi ZL, lo8(\address)
    ldi ZH, hi8(\address)
#ifdef __AVR_HAVE_ELPMX__
    ldi \scratch, hh8(\address)
    SET_BANK(\scratch)
#endif
.endm

/* Points the bank and Z at the page whose number is in high:low. Uses r0. */
.macro POINT_AT_PAGE low, high
    ldi ZL, 0
    mov ZH, \low
#if PAGE_BYTES == 512
    mov r0, \high
    lsl ZH
    rol r0
    SET_BANK(r0)
#elif PAGE_BYTES == 256
    SET_BANK(\high)
#else
    lsr ZH
    ror ZL
#endif
.endm

#define SAVED_REGISTERS 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
#define SAVED_REGISTERS_DOWN 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
