/* void mqavr_aes_wipe(void)
 *
 * Wipes the round keys of the last stream. No stack. */
#include "aes_soft/aes_soft.inc"

/* A set without a stream has no round keys, and this must not link them in. */
    .weak mqavr_aes_soft

BEGIN_KERNEL mqavr_aes_wipe
    POINT r24, r25, mqavr_aes_soft
    sbiw r24, 0
    breq .Lnothing
    ldi r22, AES_SOFT_BYTES
    clr r23
    jmp mqavr_wipe
.Lnothing:
    ret
END_KERNEL mqavr_aes_wipe
