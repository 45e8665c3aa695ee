/* void mqavr_aes_ctr_madd(uint8_t *sum r25:24, const uint8_t *codes r23:22, uint8_t count r20,
 *                  uint8_t scalar r18, bool spread r16)
 *
 * count: 1 to 255. Stack: 21. 17 cycles a byte, which hide inside the unit's 375 a block. */
#include "aes_unit/aes_ctr.inc"

#define page XH

.macro ADD_PRODUCT product
    ld ZL, Y
    eor ZL, \product
    st Y+, ZL
.endm

.macro SELECT_PAGE
    mov ZH, page
.endm

/* Products with a zero scalar are looked up in the first spare page. */
.macro BEGIN_ENTRY
    mov scalar, row_scalar
    brts 1f
    movw ZL, codes
    ld XL, Z+
    movw codes, ZL
    MULTIPLY scalar, XL, ZL
1:  THRESHOLD page, scalar
    andi page, 2
    subi page, hi8(-(mqavr_gf_exp))
.endm

.macro END_ENTRY
    brts 1f
    subi YL, AES_CTR_WIDTH
    sbci YH, 0
1:
.endm

BEGIN_KERNEL mqavr_aes_ctr_madd
    SAVE_REGISTERS
    movw YL, r24
    mov count, r20
    mov row_scalar, r18
    bst r16, 0
    CTR_MADD
END_KERNEL mqavr_aes_ctr_madd
