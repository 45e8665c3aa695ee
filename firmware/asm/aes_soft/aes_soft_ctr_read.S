/* void mqavr_aes_soft_ctr_read(uint8_t *blocks r25:24, uint32_t first r23:20, uint8_t count r18)
 *
 * count: 1 to 255. Stack: 21 and two calls. About 1,750 cycles a block. */
#include "aes_soft/aes_soft.inc"

#define count r18

BEGIN_KERNEL mqavr_aes_soft_ctr_read
    EACH STATE, 16, push
    movw XL, r24
    movw r24, r20
    mov r0, r22
.Lblock:
    call mqavr_aes_soft_ctr_block
    EACH STATE, 16, STORE, X+
    adiw r24, 1
    adc r0, zero
    dec count
    brne .Lblock
    EACH_DOWN STATE, 16, pop
    ret
END_KERNEL mqavr_aes_soft_ctr_read
