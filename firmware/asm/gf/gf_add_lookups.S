/* void mqavr_gf_add_lookups(uint8_t *sum r25:24, uint8_t width r22, const uint8_t *tables r21:20,
 *                     uint8_t count r18, uint32_t *cursor r17:16)
 *
 * width: 1 to 255; count: 1 to 16. Stack: 2. 10 cycles a look-up, and 7 a sum. */
#include "gf/gf.inc"

#define end_page r18
#define first_page r21
#define width r22
#define total r24

BEGIN_KERNEL mqavr_gf_add_lookups
    push YL
    push YH
    movw YL, r24
    movw XL, r16
    LOAD_FLASH_CURSOR
    add end_page, first_page
.Lsum:
    ld total, Y
    mov XH, first_page
.Llookup:
    READ_FLASH XL, Z+
    ld r0, X
    eor total, r0
    inc XH
    cpse XH, end_page
    rjmp .Llookup
    st Y+, total
    dec width
    brne .Lsum
    movw XL, r16
    STORE_FLASH_CURSOR
    pop YH
    pop YL
    ret
END_KERNEL mqavr_gf_add_lookups
