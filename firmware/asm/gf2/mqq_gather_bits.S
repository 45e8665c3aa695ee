/* void mqavr_mqq_gather_bits(uint8_t permuted[2][MQQ_BITS / 8], const uint8_t *vector,
 *                      mqavr_flash_address permutations, uint8_t spread[MQQ_BITS])
 *
 * Applies two secret permutations to the bits of a vector, in constant time. Each bit first gets
 * a byte of `spread`, whose top bit it is, so that a secret index needs a load and no shift.
 *
 * In:      r25:r24 permuted      MQQ_BITS / 4 bytes in SRAM
 *          r23:r22 vector        MQQ_BITS / 8 bytes in SRAM
 *          r20:r18 permutations  2 * MQQ_BITS bytes anywhere in flash, each below MQQ_BITS
 *          r17:r16 spread        MQQ_BITS bytes of scratch in SRAM
 * Spoils:  r0, r22, r23, r26, r27, r30, r31; RAMPZ is left at 0
 * Stack:   2 bytes
 * Cycles:  23.5 a bit
 */
#include "kernel.inc"

#define permuted r24
#define vector r22
#define permutations r18
#define permutations_bank r20
#define spread r16
#define bits r22
#define remaining r23

BEGIN_KERNEL mqavr_mqq_gather_bits
    movw r30, vector
    movw r26, spread
    ldi remaining, MQQ_BITS / 8
.Lspread_byte:
    ld bits, Z+
    .rept 8
        st X+, bits
        lsl bits
    .endr
    dec remaining
    brne .Lspread_byte

    push r28
    push r29
    movw r28, permuted
    movw r30, permutations
    SET_FLASH_BANK permutations_bank
    ldi remaining, 2 * MQQ_BITS / 8
.Lgather_byte:
    .rept 8
        READ_FLASH r26, Z+
        mov r27, r17
        add r26, spread
        adc r27, zero
        ld r0, X
        lsl r0
        rol bits
    .endr
    st Y+, bits
    dec remaining
    brne .Lgather_byte

    SET_FLASH_BANK zero
    pop r29
    pop r28
    ret
END_KERNEL mqavr_mqq_gather_bits
