/* void mqavr_gf16_dot_sram(uint8_t *sums r25:24, const uint8_t *words r23:22,
 *                          const uint8_t *codes r21:20, uint8_t count r18)
 *
 * Stack: 26. With five vectors, 4.9 cycles for each byte and vector. */
#include "gf16/gf16_dot.inc"

BEGIN_KERNEL mqavr_gf16_dot_sram
    DOT ld
END_KERNEL mqavr_gf16_dot_sram
