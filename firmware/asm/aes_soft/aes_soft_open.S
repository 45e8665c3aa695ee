/* void mqavr_aes_soft_open(const uint8_t key[16] r25:24, const uint8_t *iv r23:22)
 *
 * Stack: 4 and a call. About 1,500 cycles. */
#include "aes_soft/aes_soft.inc"

.global __do_clear_bss
    .section .bss.mqavr_aes_soft, "aw", @nobits
    .global mqavr_aes_soft
    .type mqavr_aes_soft, @object
mqavr_aes_soft:
    .skip AES_SOFT_BYTES
    .size mqavr_aes_soft, AES_SOFT_BYTES

BEGIN_KERNEL mqavr_aes_soft_open
    push YL
    push YH
    push r22
    push r23
    ldi r19, NO_COUNTER
    sts mqavr_aes_soft + FIXED_FOR + 1, r19
    movw ZL, r24
    POINT XL, XH, ROUND_KEY(0)
    movw YL, XL
.Lcopy:
    ld r0, Z+
    st X+, r0
    cpi XL, lo8(ROUND_KEY(1))
    brne .Lcopy
    ldi r19, 1
.Lexpand:
    call mqavr_aes_soft_next_key
    cpi XL, lo8(ROUND_KEY(11))
    brne .Lexpand

    /* The cipher begins by adding the first round key, so the IV can go into that. */
    pop ZH
    pop ZL
    sbiw ZL, 0
    breq .Ldone
    POINT XL, XH, ROUND_KEY(0)
.Ladd_iv:
    ld r19, X
    ADD_FROM r19, Z+
    st X+, r19
    cpi XL, lo8(ROUND_KEY(1))
    brne .Ladd_iv
.Ldone:
    pop YH
    pop YL
    ret
END_KERNEL mqavr_aes_soft_open
