/* void mqavr_aes_ctr_madd(uint8_t *sum r25:24, const uint8_t *codes r23:22, uint8_t count r20,
 *                         uint8_t scalar r18)
 *
 * count: 1 to 255. Stack: 22. 15 cycles a byte, which hide inside the unit's 375 a block. */
#include "aes_unit/aes_ctr.inc"

#define row_scalar r21
#define page XH

/* As STREAM_PRODUCT, but X is free for the powers, so the byte's code is loaded straight into it. */
.macro ADD_BYTE byte
    mov ZL, \byte
    ld XL, Z
    cpse XL, zero
    add XL, scalar
    adc XL, zero
    ld XL, X
    ld ZL, Y
    eor ZL, XL
    st Y+, ZL
.endm

.macro SELECT_PAGE
    ldi ZH, hi8(SCRATCH_STREAM_TABLE)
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
    CTR_MADD looks_up=0
END_KERNEL mqavr_aes_ctr_madd
