/* void mqavr_gf_take_column(uint8_t *codes r25:24, uint8_t count r22, uint8_t scalar r20,
 *                           uint32_t first r19:16, uint8_t stride r14)
 *
 * count: 1 to 255; the scalar is not zero. No stack. 14.5 cycles a code. */
#include "gf/gf.inc"

#define bank r18
#define mask r19
#define scalar r20
#define count r22
#define stride r14

.macro TAKE_CODE
    SET_FLASH_BANK bank
    READ_FLASH r0, Z
    SCALE r0, scalar, zero, mask
    st X+, r0
    add ZL, stride
    adc ZH, zero
    adc bank, zero
.endm

BEGIN_KERNEL mqavr_gf_take_column
    movw XL, r24
    movw ZL, r16
    REPEAT_IN_PAIRS count, TAKE_CODE
    CLEAR_FLASH_BANK
    ret
END_KERNEL mqavr_gf_take_column
