/* void mqavr_gf_madd_flash(uint8_t *sum r25:24, uint16_t width r23:22, const uint8_t *codes r21:20,
 *                   uint8_t count r18, uint32_t *cursor r17:16)
 *
 * count: 1 to 254. Each strip width must be in GF_MADD_FLASH_WIDTHS. The matrix may cross a 64 KB
 * boundary. Stack: 26. 8 cycles a coefficient. */
#include "gf/gf_madd.inc"

.macro FETCH
    READ_FLASH XL, Z+
.endm

/* Strips follow one another in flash, so Z never has to jump. */
.macro BEGIN_STRIP width
.endm
.macro NEXT_ROW width
.endm
.macro END_STRIP width
.endm

BEGIN_KERNEL mqavr_gf_madd_flash
    SAVE_REGISTERS
    push r16
    push r17
    movw XL, r16
    LOAD_FLASH_CURSOR
    MADD GF_MADD_FLASH_WIDTHS
    pop XH
    pop XL
    STORE_FLASH_CURSOR
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_gf_madd_flash
