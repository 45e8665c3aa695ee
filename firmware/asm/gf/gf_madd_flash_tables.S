/* void mqavr_gf_madd_flash_tables(uint8_t *sums r25:24, uint8_t width r22,
 *                                 const uint8_t *tables r21:20, uint8_t count r18,
 *                                 uint32_t rows r17:14, uint8_t matrices r12)
 *
 * The width, at most 23, must be in GF_MADD_TABLES_WIDTHS. The rows may cross a 64 KB boundary.
 * Stack: 22. 6 cycles a coefficient, 4 a row, 3 a sum and 28 a matrix. */
#include "gf/gf.inc"

#define matrices r0
#define first_page r1
#define end_page r25

.macro ADD_LOOKED_UP sum
    READ_FLASH XL, Z+
    ld XL, X
    eor \sum, XL
.endm

.macro STRIP width
.Lstrip\width:
    push ZL
    push ZH
    GET_FLASH_BANK XL /* without banks, any value will do */
    push XL
    movw XL, YL
    EACH 2, \width, ld, X+
    mov XH, first_page
.Lrow\width:
    EACH 2, \width, ADD_LOOKED_UP
    inc XH
    cpse XH, end_page
    rjmp .Lrow\width
    movw XL, YL
    EACH 2, \width, STORE, X+
    subi YL, lo8(-GF_MADD_TABLES_SUMS)
    sbci YH, hi8(-GF_MADD_TABLES_SUMS)
    pop XL
    pop ZH
    pop ZL
    subi ZL, lo8(-(GF_MADD_TABLES_STRIDE))
    sbci ZH, hi8(-(GF_MADD_TABLES_STRIDE))
    sbci XL, -1
    SET_FLASH_BANK XL
    dec matrices
    breq 1f
    rjmp .Lstrip\width
1:  rjmp .Ldone
.endm

BEGIN_KERNEL mqavr_gf_madd_flash_tables
    SAVE_REGISTERS
    movw YL, r24
    movw ZL, r14
    SET_FLASH_BANK r16
    mov matrices, r12
    mov first_page, r21
    mov end_page, r21
    add end_page, r18
    EACH_WIDTH GF_MADD_TABLES_WIDTHS, DISPATCH
    EACH_WIDTH GF_MADD_TABLES_WIDTHS, STRIP
.Ldone:
    clr zero
    CLEAR_FLASH_BANK
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_gf_madd_flash_tables
