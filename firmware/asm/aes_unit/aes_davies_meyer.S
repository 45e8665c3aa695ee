/* void mqavr_aes_davies_meyer(uint8_t state[16] r25:24, const uint8_t *blocks r23:22,
 *                       uint8_t count r20)
 *
 * No stack. About 640 cycles a block. */
#include "aes_unit/aes.inc"

#define state r18
#define count r20

BEGIN_KERNEL mqavr_aes_davies_meyer
    movw state, r24
    AES_CONTROL AES_AUTO_bm, r25
    AES_CLEAR_READY r25
.Lblock:
    AES_POINT_Z AES_KEY
    movw XL, r22
    AES_LOAD
    movw r22, XL
    ldi ZL, lo8(AES_STATE)
    movw XL, state
    AES_LOAD
    movw XL, state
    ldi r25, 16
    ldi ZL, lo8(AES_STATUS)
    AES_WAIT r0
    ldi ZL, lo8(AES_STATE)
.Lfeed_forward:
    ld r0, Z
    ld r24, X
    eor r0, r24
    st X+, r0
    dec r25
    brne .Lfeed_forward
    dec count
    brne .Lblock
    ret
END_KERNEL mqavr_aes_davies_meyer
