; void mqavr_symbol_horner(code_symbol *value, const symbol_table table, const code_symbol *coefficients,
;     uint8_t count)
;
; For each coefficient, value = value * factor + coefficient, by three look-ups.
; In:       r25:r24 value          3 septets in SRAM
;           r23:r22 table          from mqavr_symbol_multiples
;           r21:r20 coefficients   3 septets each, in SRAM
;           r18     count          1 to 255
; Clobbers: r0, r18-r27, r30, r31
; Stack:    8 bytes
; Cycles:   51 a coefficient on the XMEGA

WINDOW_BYTES = 128 * 3

VALUE = 2                                   ; 3 registers
SUM = 5                                     ; 3 registers
COUNT = 18
ENTRY_BYTES = 19
WINDOW0 = 8                                 ; these are pairs
WINDOW1 = 20
WINDOW2 = 22
RESULT = 24

; Points Z at the entry for a septet. 5 cycles.
.macro find_entry window, septet
    mul     \septet, ENTRY_BYTES
    movw    Z, r0
    add     r30, \window
    adc     r31, \window + 1
.endm

; 14 cycles.
.macro add_entry window, septet
    find_entry \window, \septet
    .irp i, 0, 1, 2
    ld      r0, Z+
    eor     SUM + \i, r0
    .endr
.endm

.macro next_window window
    subi    \window, lo8(-WINDOW_BYTES)
    sbci    \window + 1, hi8(-WINDOW_BYTES)
.endm

    .section .text.symbol_horner, "ax", @progbits
    .global mqavr_symbol_horner
    .type   mqavr_symbol_horner, @function
mqavr_symbol_horner:
    .irp saved, 2, 3, 4, 5, 6, 7, 8, 9
    push    \saved
    .endr
    movw    X, r20
    movw    WINDOW0, r22
    next_window WINDOW2
    movw    WINDOW1, WINDOW2
    next_window WINDOW2
    ldi     ENTRY_BYTES, 3
    movw    Z, RESULT
    .irp i, 0, 1, 2
    ld      VALUE + \i, Z+
    .endr
1:  .irp i, 0, 1, 2
    ld      SUM + \i, X+
    .endr
    add_entry WINDOW0, VALUE
    add_entry WINDOW1, (VALUE + 1)
    find_entry WINDOW2, (VALUE + 2)
    .irp i, 0, 1, 2
    ld      VALUE + \i, Z+
    eor     VALUE + \i, SUM + \i
    .endr
    dec     COUNT
    brne    1b
    movw    Z, RESULT
    .irp i, 0, 1, 2
    st      Z+, VALUE + \i
    .endr
    clr     r1
    .irp saved, 9, 8, 7, 6, 5, 4, 3, 2
    pop     \saved
    .endr
    ret
    .size   mqavr_symbol_horner, . - mqavr_symbol_horner
