/* void mqavr_aes_davies_meyer(uint8_t state[16] r25:24, const uint8_t *blocks r23:22,
 *                             uint8_t count r20)
 *
 * Stack: 54 and two calls. About 3,800 cycles a block. */
#include "aes_soft/aes_soft.inc"

#define count r18

.macro FEED_FORWARD register
    ADD_FROM \register, Y
    st Y+, \register
.endm

BEGIN_KERNEL mqavr_aes_davies_meyer
    SAVE_REGISTERS
    movw YL, r24
    movw XL, r22
    mov count, r20
    EACH STATE, 16, ld, Y+
.Lblock:
    sbiw YL, 16
    call mqavr_aes_soft_encrypt
    EACH STATE, 16, FEED_FORWARD
    dec count
    brne .Lblock
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_aes_davies_meyer
