/* void mqavr_aes_ctr_madd(uint8_t *sum r25:24, const uint8_t *codes r23:22, uint8_t count r20,
 *                         uint8_t scalar r18)
 *
 * count: 1 to 255. Stack: 22. 16 cycles a byte, which hide inside the unit's 375 a block. */
#include "aes_unit/aes_ctr.inc"

#define row_scalar r21
#define page XH

.macro ADD_BYTE code
    STREAM_PRODUCT \code
    ld ZL, Y
    eor ZL, \code
    st Y+, ZL
.endm

.macro SELECT_PAGE
    mov ZH, page
    clc
.endm

/* Products with a zero scalar are looked up in SCRATCH_ZEROS, two pages above the powers. */
.macro BEGIN_ENTRY
    mov scalar, row_scalar
    movw ZL, codes
    ld XL, Z+
    movw codes, ZL
    MULTIPLY scalar, XL, ZL
    THRESHOLD page, scalar
    andi page, 2
    subi page, hi8(-(mqavr_gf_exp))
.endm

.macro END_ENTRY
    subi YL, AES_CTR_WIDTH
    sbci YH, 0
.endm

BEGIN_KERNEL mqavr_aes_ctr_madd
    SAVE_REGISTERS
    movw YL, r24
    mov count, r20
    mov row_scalar, r18
    CTR_MADD
END_KERNEL mqavr_aes_ctr_madd
