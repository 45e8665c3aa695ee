/* void mqavr_gf16_combine_publicinputs(uint8_t *sum r25:24, const uint8_t *words r23:22,
 *                                      const uint8_t *scalars r21:20, uint8_t count r18)
 *
 * Horner's rule over the scalars' four bits, on a strip in registers: add the words whose scalar
 * has the bit, then multiply by x. Stack: 22. For a strip of 16 bytes, about 135 cycles a word and
 * 420 besides. A last strip that is narrower runs into the gap after the sum. */
#include "gf16/gf16.inc"

#define left r22
#define count r23
#define bit r24
#define strips r25

/* The bit that leaves a nibble comes back as x + 1. ZL holds 0x13 and ZH 0x30. */
.macro TIMES_X register
    lsl \register
    sbrc \register, 4
    eor \register, ZL
    brcc 1f
    eor \register, ZH
1:
.endm

.macro ADD_TO_SUM register
    ld r0, Z
    eor r0, \register
    st Z+, r0
.endm

BEGIN_KERNEL mqavr_gf16_combine_publicinputs
    SAVE_REGISTERS
    movw ZL, r24
    movw XL, r22
    movw YL, r20
    mov count, r18
    ldi strips, STRIPS
.Lstrip:
    EACH 30, 2, push
    EACH 2, STRIP_BYTES, clr
    ldi bit, 8
.Lbit:
    movw ZL, XL
    EACH 28, 2, push
    mov left, count
.Lword:
    ld r0, Y+
    and r0, bit
    breq .Lskip
    EACH 2, STRIP_BYTES, ADD_BYTE
    sbiw XL, STRIP_BYTES
.Lskip:
    MOVE_ON 26, GF16_WORD_BYTES
    dec left
    brne .Lword
    EACH_DOWN 28, 2, pop
    movw XL, ZL
    lsr bit
    brne .Lmultiply
    rjmp .Lstrip_done
.Lmultiply:
    ldi ZL, 0x13
    ldi ZH, 0x30
    EACH 2, STRIP_BYTES, TIMES_X
    rjmp .Lbit
.Lstrip_done:
    EACH_DOWN 30, 2, pop
    EACH 2, STRIP_BYTES, ADD_TO_SUM
    adiw XL, STRIP_BYTES
    LONG_LOOP strips, .Lstrip
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_gf16_combine_publicinputs
