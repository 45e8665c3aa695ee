/* The rounds (FIPS 197, section 5.1), on the state in r2-r17, with Y at a round key. A round here
 * begins with AddRoundKey, because that fills ZL for the S-box at no cost. They spoil r0, r1 and Z,
 * and take no stack. */
#include "aes_soft/aes_soft.inc"

/* register = S(the state's byte + the key's). 6 cycles. */
.macro SUBSTITUTE register, byte
    ldd ZL, Y + \byte
    eor ZL, STATE + \byte
    lpm \register, Z
.endm

/* ShiftRows in place: each of the bytes takes the substitute of the next, the last of the first. */
.macro SUBSTITUTE_CYCLE first, others:vararg
    SUBSTITUTE r0, \first
    .set .Lfree, \first
    .irp byte, \others
    SUBSTITUTE STATE + .Lfree, \byte
    .set .Lfree, \byte
    .endr
    mov STATE + .Lfree, r0
.endm

/* MixColumns of (a, b, c, d), in 23 cycles. Its first two results are
 *     2a + 3b + c + d = b + (c + d) + 2(a + b)
 *     a + 2b + 3c + d = the first + (a + b) + 2(a + c)
 * and the other two are the same with (a, b) and (c, d) exchanged, so 2(a + c) serves twice. The
 * results land in b, a, d and c. */
.macro MIX a, b, c, d
    mov ZL, \a
    eor ZL, \c
    lpm r1, Z
    eor \a, \b
    eor \c, \d
    mov ZL, \a
    lpm r0, Z
    eor \b, r0
    eor \b, \c
    mov ZL, \c
    lpm r0, Z
    eor \d, r0
    eor \d, \a
    eor \a, \b
    eor \a, r1
    eor \c, \d
    eor \c, r1
.endm

/* Whole rounds, until Y reaches last_key. 197 cycles each. */
BEGIN_KERNEL mqavr_aes_soft_rounds
.Lround:
    /* ShiftRows gives byte i the old byte 5i mod 16. It goes to the place of byte i XOR 1, and MIX
     * exchanges each pair back. */
    USE_SBOX
    SUBSTITUTE_CYCLE 0, 5, 4, 9, 8, 13, 12, 1
    SUBSTITUTE_CYCLE 2, 15, 6, 3, 10, 7, 14, 11
    USE_DOUBLES
    .irp column, STATE, STATE+4, STATE+8, STATE+12
    MIX \column+1, \column, \column+3, \column+2
    .endr
    adiw YL, 16
    cpse YL, last_key
    rjmp .Lround
    ret
END_KERNEL mqavr_aes_soft_rounds

/* The last round, which takes two round keys and has no MixColumns. Clears r1. 158 cycles. */
BEGIN_KERNEL mqavr_aes_soft_last_round
    USE_SBOX
    .irp byte, 0, 4, 8, 12
    SUBSTITUTE STATE + \byte, \byte
    .endr
    SUBSTITUTE_CYCLE 1, 5, 9, 13
    SUBSTITUTE_CYCLE 2, 10
    SUBSTITUTE_CYCLE 6, 14
    SUBSTITUTE_CYCLE 3, 15, 11, 7
    adiw YL, 16
    EACH STATE, 16, ADD_FROM, Y+
    clr zero
    ret
END_KERNEL mqavr_aes_soft_last_round
