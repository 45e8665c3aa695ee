/* void mqavr_gf_madd_sram(uint8_t *sum r25:24, const uint8_t *codes r23:22, uint8_t count r20,
 *                  const uint8_t *matrix r19:18)
 *
 * count: 1 to 254. GF_MADD_SRAM_WIDTH: at most 255. Stack: 26. 7 cycles a coefficient. */
#include "gf/gf_madd.inc"

.macro FETCH
    ld XL, Z+
.endm

.macro BEGIN_STRIP width
    push ZL
    push ZH
.endm

.macro NEXT_ROW width
    .if GF_MADD_SRAM_WIDTH - \width > 63
    subi ZL, lo8(\width - GF_MADD_SRAM_WIDTH)
    sbci ZH, hi8(\width - GF_MADD_SRAM_WIDTH)
    .elseif \width < GF_MADD_SRAM_WIDTH
    adiw ZL, GF_MADD_SRAM_WIDTH - \width
    .endif
.endm

.macro END_STRIP width
    pop ZH
    pop ZL
    adiw ZL, \width
.endm

BEGIN_KERNEL mqavr_gf_madd_sram
    SAVE_REGISTERS
    movw ZL, r18
    mov r18, r20
    movw r20, r22
    ldi r22, GF_MADD_SRAM_WIDTH
    clr r23
    MADD GF_MADD_SRAM_STRIPS
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_gf_madd_sram
