/* void mqavr_gf16_load_words(uint8_t *words r25:24, uint32_t address r23:20, uint8_t count r18,
 *                            uint16_t gap r17:16)
 *
 * No stack. 4 cycles a byte, and 9 a word. */
#include "gf16/gf16.inc"

BEGIN_KERNEL mqavr_gf16_load_words
    movw XL, r24
    movw ZL, r20
#ifdef __AVR_HAVE_ELPM__
    out RAMPZ_IO, r22
#endif
.Lword:
    .rept GF16_WORD_BYTES
#ifdef __AVR_HAVE_ELPM__
    elpm r0, Z+
#else
    lpm r0, Z+
#endif
    st X+, r0
    .endr
    add ZL, r16
    adc ZH, r17
#ifdef __AVR_HAVE_ELPM__
    in r22, RAMPZ_IO
    adc r22, zero
    out RAMPZ_IO, r22
#endif
    LONG_LOOP r18, .Lword
#ifdef __AVR_HAVE_ELPM__
    out RAMPZ_IO, zero
#endif
    ret
END_KERNEL mqavr_gf16_load_words
