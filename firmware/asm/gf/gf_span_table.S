/* void mqavr_gf_span_table(uint8_t *table r25:24, const uint8_t basis[8] r23:22)
 *
 * From one index to the next, the bits up to the lowest zero flip, so each entry is the last one
 * plus a prefix sum of the basis. Stack: 3. About 600 cycles. */
#include "gf/gf.inc"

#define entry r0
#define FIRST_PREFIX 18

/* 2^levels entries, with the first 5 levels inline. */
.macro FILL levels, inline
    .if \levels == 0
    st X+, entry
    .elseif \levels == 5 && !\inline
    rcall .Lthirty_two
    .else
    FILL (\levels - 1), \inline
    eor entry, FIRST_PREFIX + \levels - 1
    FILL (\levels - 1), \inline
    .endif
.endm

.macro ADD_PREVIOUS prefix
    eor \prefix, \prefix - 1
.endm

BEGIN_KERNEL mqavr_gf_span_table
    movw XL, r24
    movw ZL, r22
    EACH FIRST_PREFIX, 8, ld, Z+
    EACH FIRST_PREFIX + 1, 7, ADD_PREVIOUS
    clr entry
    FILL 8, 0
    ret
.Lthirty_two:
    FILL 5, 1
    ret
END_KERNEL mqavr_gf_span_table
