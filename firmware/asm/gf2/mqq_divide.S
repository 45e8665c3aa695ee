/* uint8_t mqavr_mqq_divide(const mqq_quasigroup *quasigroup, uint8_t known, uint8_t product)
 *
 * Divides in the quasigroup, in constant time. With one operand known, the product is a constant
 * column plus those of eight other columns that the unknown operand selects. The elimination
 * needs no search for a pivot: each column clears its lowest set bit from all later ones, and
 * a recipe beside each column records which of the original columns it is the sum of.
 *
 * In:      r25:r24 quasigroup  81 bytes in SRAM
 *          r22     known
 *          r20     product
 * Out:     r24     the unknown operand
 * Spoils:  r0, r18-r27, r30, r31
 * Stack:   8 bytes
 * Cycles:  @CYCLES@
 */
#include "kernel.inc"

#define quasigroup r24
#define known r22
#define product r20
#define remaining r23
#define mask r0
#define term r27

/* Columns 0 to 8 lie in r10-r18. Their recipes take over r19-r27 once the system is built. */
#define COLUMNS 10
#define RECIPES 19
#define REMAINDER 8
#define pivot r30
#define addend r31

/* 9 cycles. */
.macro clear_pivot column, later
    mov mask, COLUMNS + \later
    and mask, pivot
    neg mask
    sbc mask, mask
    mov addend, COLUMNS + \column
    and addend, mask
    eor COLUMNS + \later, addend
    and mask, RECIPES + \column
    eor RECIPES + \later, mask
.endm

BEGIN_KERNEL mqavr_mqq_divide
    EACH COLUMNS, 8, push

    /* Start from the constant row, which is the last. */
    movw r30, quasigroup
    subi r30, lo8(-8 * 9)
    sbci r31, hi8(-8 * 9)
    EACH COLUMNS, 9, ld, Z+
    eor COLUMNS + REMAINDER, product

    movw r30, quasigroup
    ldi remaining, 8
.Ladd_row:
    lsl known
    sbc mask, mask
    .irp column, 0, 1, 2, 3, 4, 5, 6, 7, 8
        ld term, Z+
        and term, mask
        eor COLUMNS + \column, term
    .endr
    dec remaining
    brne .Ladd_row

    .irp column, 0, 1, 2, 3, 4, 5, 6, 7, 8
        ldi RECIPES + \column, 0x80 >> \column
    .endr
    .irp column, 0, 1, 2, 3, 4, 5, 6, 7
        mov pivot, COLUMNS + \column
        neg pivot
        and pivot, COLUMNS + \column
        .irp later, 1, 2, 3, 4, 5, 6, 7, 8
            .if \later > \column
                clear_pivot \column, \later
            .endif
        .endr
    .endr

    /* The remainder is now zero, so its recipe is the solution. */
    mov r24, RECIPES + REMAINDER
    EACH_DOWN COLUMNS, 8, pop
    ret
END_KERNEL mqavr_mqq_divide
