/* One step of the key expansion (FIPS 197, section 5.2): reads a round key at Y and writes the next
 * at X, which may be the same place. Both move on by 16. r19 is the round constant, and is doubled.
 * Spoils r0, r20-r24 and Z. No stack. About 125 cycles. */
#include "aes_soft/aes_soft.inc"

#define round_constant r19
#define WORD 20

.macro SUBSTITUTE register, byte
    ldd ZL, Y + \byte
    lpm \register, Z
.endm

.macro CHAIN register
    ADD_FROM \register, Y+
    st X+, \register
.endm

BEGIN_KERNEL mqavr_aes_soft_next_key
    USE_SBOX
    SUBSTITUTE WORD, 13
    SUBSTITUTE WORD + 1, 14
    SUBSTITUTE WORD + 2, 15
    SUBSTITUTE WORD + 3, 12
    eor WORD, round_constant
    USE_DOUBLES
    mov ZL, round_constant
    lpm round_constant, Z
    ldi r24, 4
.Lword:
    EACH WORD, 4, CHAIN
    dec r24
    brne .Lword
    ret
END_KERNEL mqavr_aes_soft_next_key
