/* For the single-block kernels: encrypts r2-r17 under the key at X, and moves X past it. The round
 * keys are made as they are needed, so this takes no static RAM and leaves an open stream alone.
 *
 * Keeps r18 and Y. Stack: 36 and a call. About 3,700 cycles. */
#include "aes_soft/aes_soft.inc"

#define round_constant r19
#define LAST_ROUND_CONSTANT 0x36

BEGIN_KERNEL mqavr_aes_soft_encrypt
    push YL
    push YH
    adiw XL, 16
    push XL
    push XH
    /* The key, and above it room for the very last round key. */
    ldi r24, 16
.Lroom:
    push zero
    dec r24
    brne .Lroom
    ldi r24, 16
.Lkey:
    ld r0, -X
    push r0
    dec r24
    brne .Lkey
    in YL, SPL_IO
    in YH, SPH_IO
    adiw YL, 1

    ldi round_constant, 1
.Lround:
    movw XL, YL
    mov last_key, YL
    subi last_key, -16
    call mqavr_aes_soft_rounds
    movw YL, XL
    call mqavr_aes_soft_next_key
    sbiw YL, 16
    cpi round_constant, LAST_ROUND_CONSTANT
    brne .Lround
    call mqavr_aes_soft_next_key
    sbiw YL, 16
    call mqavr_aes_soft_last_round

    /* Y is just above both keys, which are wiped before they become free stack. */
    ldi r24, 32
.Lwipe:
    st -Y, zero
    dec r24
    brne .Lwipe
    adiw YL, 31
    SET_STACK_POINTER YL, YH, r0
    pop XH
    pop XL
    pop YH
    pop YL
    ret
END_KERNEL mqavr_aes_soft_encrypt
