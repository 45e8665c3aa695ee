/* void mqavr_gf_bucket_bits_publicinputs(uint8_t *buckets r25:24, const uint8_t *codes r23:22,
 *                                  uint8_t scalar r20, uint32_t *cursor r19:18,
 *                                  const uint8_t *end r17:16)
 *
 * *end must be 0: one test then finds both a zero variable and the end of the row. The scalar is
 * not zero. No stack. 10 + 8 * GF_BUCKET_LANES cycles an entry. */
#include "gf/gf.inc"

#define cursor r18
#define scalar r20
#define bits r21
#define saved_y r22
#define first_page r25

BEGIN_KERNEL mqavr_gf_bucket_bits_publicinputs
    movw XL, cursor
    LOAD_FLASH_CURSOR
    movw XL, r22
    movw saved_y, YL
    movw YL, XL
    rjmp .Lnext
.Lentry:
    FOLD XL, scalar
    ldi XH, hi8(mqavr_gf_exp)
    ld XL, X
    mov XH, first_page
    .set .Llane, 0
    .rept GF_BUCKET_LANES
    .if .Llane
    inc XH
    .endif
    READ_FLASH bits, Z+
    ld r0, X
    eor r0, bits
    st X, r0
    .set .Llane, 1
    .endr
.Lnext:
    ld XL, Y+
    cpse XL, zero
    rjmp .Lentry
    cp r16, YL
    cpc r17, YH
    brlo .Ldone
    .rept GF_BUCKET_LANES
    READ_FLASH bits, Z+
    .endr
    rjmp .Lnext
.Ldone:
    movw XL, cursor
    STORE_FLASH_CURSOR
    movw YL, saved_y
    ret
END_KERNEL mqavr_gf_bucket_bits_publicinputs
