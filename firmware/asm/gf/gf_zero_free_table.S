/* void mqavr_gf_zero_free_table(uint8_t *table r25:24, uint8_t scalar r22)
 *
 * With the codes s of the scalar and c of A / 3, the product is 3^(s + c + 1), so the table is a
 * copy of gf_exp from s + 1 on. For zero it is one of SCRATCH_ZEROS, which begins at 511 + 1. No
 * stack. About 820 cycles. */
#include "gf/gf.inc"

#define scalar r22

BEGIN_KERNEL mqavr_gf_zero_free_table
    movw XL, r24
    THRESHOLD ZH, scalar
    or scalar, ZH
    neg ZH
    mov ZL, scalar
    subi ZL, lo8(-(mqavr_gf_exp + 1))
    sbci ZH, hi8(-(mqavr_gf_exp + 1))
.Lsixteen:
    .rept 16
    ld r0, Z+
    st X+, r0
    .endr
    cpse XL, zero
    rjmp .Lsixteen
    ret
END_KERNEL mqavr_gf_zero_free_table
