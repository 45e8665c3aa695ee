/* uint8_t mqavr_gf_lu_factor(uint8_t *matrix r25:24, uint8_t size r22, uint8_t *pivots r21:20)
 *
 * size: 1 to 127. The pivot is found by counting and reached by address, so nothing branches on
 * the matrix. Stack: 31. 8 cycles for each of the size^3/3 updates. */
#include "gf/gf.inc"

#define STRIP_WIDTH 10
/* Larger than any count of columns. A skipped PUSH or POP would bend the pointers of all later
 * strips, which then scatter secrets over the program's memory; a checked build halts instead. */
#define STACK_MARK 0xC3

/* While a pivot is chosen. */
#define pivots r14
#define regular r16
#define inverse r17
#define left r18
#define size r19
#define mask r20
#define seen r21
#define diagonal r22
#define distance r24
#define count r25

/* While a strip of columns is updated; r2-r21 hold the pivot row's part of it. */
#define offset r0 /* from the pivot's column to the strip */
#define previous r22
#define entry r22
#define rows r26
#define advance r27

/* A code of the pivot row becomes an index from 0 to 254, and a row's scalar one from 1 to 255;
 * zero becomes 511. The two, added, index gf_exp + 1 without a fold, and any zero lands in its
 * empty pages. Keeping differences lets Z walk from one product to the next. 8 words, 9 cycles. */
.macro LOAD_DIFFERENCE column
    ld r24, Y+
    subi r24, 1
    sbc r25, r25
    neg r25
    movw 2 + 2 * \column, r24
    sub 2 + 2 * \column, previous
    sbc 3 + 2 * \column, r23
    movw previous, r24
.endm

.macro WIDEN_SCALAR low, high
    THRESHOLD \high, \low
    or \low, \high
    neg \high
.endm

/* 6 words, 8 cycles. */
.macro UPDATE column
    add ZL, 2 + 2 * \column
    adc ZH, 3 + 2 * \column
    ld r24, Z
    ld r25, Y
    eor r25, r24
    st Y+, r25
.endm

/* Z is needed for the jump, so each entry point gives it its real job. 2 words. */
.macro ENTER column
    movw ZL, r24
    rjmp .Lupdates + 12 * \column
.endm

.macro COLUMN_ENTRY
    ld ZL, Y
    lpm r0, Z
    st Y, r0
    add YL, size
    adc YH, zero
    cp zero, seen
    adc distance, zero
    or seen, r0
.endm

.macro EXCHANGE_ENTRY
    ld ZL, X
    ld r0, Y
    st X+, r0
    lpm r0, Z
    SCALE r0, inverse, zero, mask
    st Y+, r0
.endm

BEGIN_LOW_KERNEL mqavr_gf_lu_factor
    SAVE_REGISTERS
    movw pivots, r20
    mov size, r22
    mov left, r22
    movw diagonal, r24
    ldi regular, 0xFF

.Lstep:
    /* Turn the column into codes, and count the rows below its first non-zero entry. */
    movw YL, diagonal
    ldi ZH, hi8(mqavr_gf_code_of)
    clr seen
    clr distance
    mov count, left
    REPEAT_IN_PAIRS count, COLUMN_ENTRY
    cp zero, seen
    sbc mask, mask
    and regular, mask
    com distance
    add distance, left
    movw XL, pivots
    st X+, distance
    movw pivots, XL

    /* Exchange the rows at X and Y, dividing the one that arrives at Y by its pivot. */
    mul distance, size
    movw YL, diagonal
    movw XL, diagonal
    add XL, r0
    adc XH, r1
    clr zero
    ld inverse, X
    ld r0, Y
    st X+, r0
    com inverse
    st Y+, inverse
    dec left
    brne .Lexchange
    mov r24, regular
    RESTORE_REGISTERS
    ret
.Lexchange:
    mov count, left
    REPEAT_IN_PAIRS count, EXCHANGE_ENTRY

    push pivots
    push r15
    push regular
    clr offset
    inc offset
    mov r24, left /* columns to go */
.Lstrip:
    mov advance, r24
    clt
    cpi advance, STRIP_WIDTH
    brlo 1f
    set
    ldi advance, STRIP_WIDTH
1:  sub r24, advance
#if MQAVR_CHECKED
    ldi r25, STACK_MARK
    push r25
#endif
    push r24
    push left
    push diagonal
    push r23
    push size
    mov rows, left
    movw YL, diagonal
    add YL, offset
    adc YH, zero
    mov r24, advance
    swap r24
    lsr r24
    ldi ZL, pm_lo8(.Lloaded)
    ldi ZH, pm_hi8(.Lloaded)
    sub ZL, r24
    sbc ZH, zero
    ldi previous, lo8(-(mqavr_gf_exp + 1))
    ldi r23, hi8(-(mqavr_gf_exp + 1))
    JUMP_TO_Z
    EACH 0, STRIP_WIDTH, LOAD_DIFFERENCE
.Lloaded:
    mov r24, advance
    lsl r24
    ldi entry, pm_lo8(.Lupdates)
    ldi r23, pm_hi8(.Lupdates)
    sub entry, r24
    sbc r23, zero
    pop r24
    push r24
    neg advance
    add advance, r24
    rjmp .Lupdate_row

    EACH 0, STRIP_WIDTH, ENTER
.Lupdates:
    EACH 0, STRIP_WIDTH, UPDATE
    dec rows
    breq .Lstrip_done
.Lupdate_row:
    add YL, advance
    adc YH, zero
    movw ZL, YL
    sub ZL, offset
    sbc ZH, zero
    brts .Lwhole_strip
    ld r24, Z
    WIDEN_SCALAR r24, r25
    movw ZL, entry
    JUMP_TO_Z
.Lwhole_strip:
    ld ZL, Z
    WIDEN_SCALAR ZL, ZH
    rjmp .Lupdates

.Lstrip_done:
    pop size
    pop r23
    pop diagonal
    pop left
#if MQ_PAUSES
    cpi left, 8 /* the last steps are short */
    brlo 1f
    PAUSE
1:
#endif
    pop r24
#if MQAVR_CHECKED
    pop r25
    cpi r25, STACK_MARK
2:  brne 2b
#endif
    ldi r25, STRIP_WIDTH
    add offset, r25
    cpse r24, zero
    rjmp .Lstrip

    pop regular
    pop r15
    pop pivots
    sec
    adc diagonal, size
    adc r23, zero
    rjmp .Lstep
END_KERNEL mqavr_gf_lu_factor
