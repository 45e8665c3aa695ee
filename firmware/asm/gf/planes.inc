/* Sums held in r2 and up as bit planes: register 2 + plane * groups + group has that bit of the
 * eight sums of the group. */
#include "gf/gf.inc"

/* Multiplies 8 or 16 sums by the root of a polynomial: every plane moves up by one, and the top
 * plane comes round to plane 0 and is added to those that the polynomial names in `taps`. Uses Z.
 * 12 cycles for 8 sums and 15 for 16, where bytes take 24 and 48. */
.macro SHIFT_PLANES groups, move, taps:vararg
    \move ZL, 2 + 7 * \groups
    .irp plane, 7, 6, 5, 4, 3, 2, 1
    \move 2 + \plane * \groups, 2 + (\plane - 1) * \groups
    .endr
    \move 2, ZL
    .irp plane, \taps
    eor 2 + \plane * \groups, ZL
    .if \groups == 2
    eor 3 + \plane * \groups, ZH
    .endif
    .endr
.endm

/* The same for the whole groups among `width` sums. */
.macro SHIFT_WHOLE_GROUPS width, taps:vararg
    .if \width >= 16
    SHIFT_PLANES 2, movw, \taps
    .elseif \width >= 8
    SHIFT_PLANES 1, mov, \taps
    .endif
.endm

/* 4 cycles. */
.macro ADD_COEFFICIENT sum
    READ_FLASH r0, Z+
    eor \sum, r0
.endm
