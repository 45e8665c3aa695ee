/* void mqavr_aes_ofb_madd(uint8_t *sum r25:24, uint8_t width r22, const uint8_t *codes r21:20,
 *                  uint8_t count r18, int8_t growth r16, uint8_t scalar r14)
 *
 * width, count: 1 to 255. Stack: 21. 16 cycles a coefficient, which hide inside the unit's 375
 * a block. */
#include "aes_unit/aes_ofb.inc"
#include "gf/gf.inc"

#define growth r0
#define mask r16 /* these two do not outlive a block */
#define run r17
#define count r18
#define available r19
#define wanted r20
#define scalar r21
#define width r22
#define threshold r23
#define codes r24

BEGIN_KERNEL mqavr_aes_ofb_madd
    SAVE_REGISTERS
    movw YL, r24
    movw codes, r20
    mov growth, r16
    sts mqavr_aes_stream + STREAM_SCALAR, r14
    OFB_RESUME available
.Lrow:
    movw ZL, codes
    ld scalar, Z+
    movw codes, ZL
    lds ZL, mqavr_aes_stream + STREAM_SCALAR
    MULTIPLY scalar, ZL, mask
    THRESHOLD threshold, scalar
    mov wanted, width
    tst available
    breq .Lrefill
.Lrun:
    ldi ZH, hi8(mqavr_gf_exp)
    TAKE_RUN run, wanted, available
.Lcoefficient:
    ld ZL, X+
    SCALE ZL, scalar, threshold, mask
    ld ZL, Z
    ld mask, Y
    eor mask, ZL
    st Y+, mask
    dec run
    brne .Lcoefficient
    tst wanted
    brne .Lrefill
    sub YL, width
    sbc YH, zero
    add width, growth
    sbrc growth, 7
    adiw YL, 1
    dec count
    brne .Lrow
    sts mqavr_aes_stream + STREAM_AVAILABLE, available
    RESTORE_REGISTERS
    ret
.Lrefill:
    OFB_REFILL available
    rjmp .Lrun
END_KERNEL mqavr_aes_ofb_madd
