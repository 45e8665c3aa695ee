/* void mqavr_aes_wipe(void)
 *
 * The unit must be idle. No stack. */
#include "aes_unit/aes.inc"

BEGIN_KERNEL mqavr_aes_wipe
    AES_CONTROL AES_RESET_bm, r24
    sts AES_CTRL, zero
    ldi r24, 16
.Lbyte:
    sts AES_KEY, zero
    sts AES_STATE, zero
    dec r24
    brne .Lbyte
    ret
END_KERNEL mqavr_aes_wipe
