/* void mqavr_gf_madd_tables_publicinputs(uint8_t *sum r25:24, const uint8_t *coefficients r23:22,
 *                                 const uint8_t *tables r21:20, uint8_t count r18,
 *                                 uint8_t scalar r16)
 *
 * GF_TABLE_STRIPS strips of GF_TABLE_WIDTH (at most 23) sums; count: 1 to 31; the scalar is not
 * zero. Stack: 22. 5 cycles a coefficient, and 12 a sum. */
#include "gf/gf.inc"

#define scalar r0
#define end_page r25

.macro FIRST_PRODUCT sum
    ld XL, Z+
    ld \sum, X
.endm

.macro ADD_PRODUCT sum
    ld XL, Z+
    ld XL, X
    eor \sum, XL
.endm

.macro SCALE_AND_ADD sum
    mov ZL, \sum
    lpm XL, Z
    FOLD XL, scalar
    cpse \sum, zero
    ld \sum, X
    ld XL, Y
    eor XL, \sum
    st Y+, XL
.endm

BEGIN_KERNEL mqavr_gf_madd_tables_publicinputs
    SAVE_REGISTERS
    movw YL, r24
    movw ZL, r22
    mov scalar, r16
    mov XH, r21
    mov end_page, r21
    add end_page, r18
    ldi XL, GF_TABLE_STRIPS
.Lstrip:
    push XL
    push XH
    EACH 2, GF_TABLE_WIDTH, FIRST_PRODUCT
    rjmp .Lnext_column
.Lcolumn:
    EACH 2, GF_TABLE_WIDTH, ADD_PRODUCT
.Lnext_column:
    inc XH
    cpse XH, end_page
    rjmp .Lcolumn
    push ZL
    push ZH
    ldi ZH, hi8(mqavr_gf_code_of)
    ldi XH, hi8(mqavr_gf_exp)
    EACH 2, GF_TABLE_WIDTH, SCALE_AND_ADD
    pop ZH
    pop ZL
    pop XH
    pop XL
    dec XL
    breq .Ldone
    rjmp .Lstrip
.Ldone:
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_gf_madd_tables_publicinputs
