/* For kernels: r2-r17 = the block of counter mode whose number is in r0:r25:r24.
 *
 * 256 blocks in a row differ in their last input byte alone. Round 1 turns that byte into s, and
 * adds (s, s, 3s, 2s) to column 0 of a fixed state. Round 2 takes that column's four bytes to one
 * column each, in the same way. So two rounds cost five substitutions, given
 *     FIXED_COLUMN   column 0 as round 2 would substitute it if s were 0
 *     FIXED_STATE    the state after round 2 if its four substitutes were 0
 * These hold for the number's upper two bytes in FIXED_FOR.
 *
 * Spoils Z and the flags but T. Stack: 5 and a call. About 1,700 cycles, and 500 more when the
 * upper bytes change. */
#include "aes_soft/aes_soft.inc"

#define number_top r0
#define number_middle r25
#define number_low r24
#define SUBSTITUTES_TO_ZERO 0x52

/* Substitutes ZL, and adds what MixColumns makes of it in `row` to the column that ShiftRows takes
 * it to: twice to that row, three times to the row above, and once to the others. */
.macro SPREAD row
    .set .Lcolumn, STATE + 4 * (-\row & 3)
    USE_SBOX
    lpm ZL, Z
    .irp below, 1, 2, 3
    eor .Lcolumn + ((\row + \below) & 3), ZL
    .endr
    USE_DOUBLES
    lpm ZL, Z
    eor .Lcolumn + \row, ZL
    eor .Lcolumn + ((\row + 3) & 3), ZL
.endm

.macro STORE_DOWN register
    st -Y, \register
.endm

BEGIN_KERNEL mqavr_aes_soft_ctr_block
    BEGIN_BLOCK
    POINT YL, YH, mqavr_aes_soft
    ldd ZL, Y + FIXED_FOR
    ldd ZH, Y + FIXED_FOR + 1
    cp ZL, number_middle
    cpc ZH, number_top
    breq .Lfixed
    rjmp .Lfix
.Lfixed:
    ldd ZL, Y + ROUND_KEYS + 15
    eor ZL, number_low
    USE_SBOX
    lpm r0, Z
    USE_DOUBLES
    mov ZL, r0
    lpm r1, Z
    EACH STATE, 16, ld, Y+

    ld ZL, Y+
    eor ZL, r0
    SPREAD 0
    ld ZL, Y+
    eor ZL, r0
    SPREAD 1
    ld ZL, Y+
    eor ZL, r0
    eor ZL, r1
    SPREAD 2
    ld ZL, Y+
    eor ZL, r1
    SPREAD 3
    POINT YL, YH, ROUND_KEY(2)
    END_BLOCK

    /* Two whole rounds, each on inputs that make the changing substitutes 0. */
.Lfix:
    push number_low
    std Y + FIXED_FOR, number_middle
    std Y + FIXED_FOR + 1, number_top
    EACH STATE, 13, clr
    mov STATE + 13, number_top
    mov STATE + 14, number_middle
    ldd STATE + 15, Y + ROUND_KEYS + 15
    ldi ZL, SUBSTITUTES_TO_ZERO
    eor STATE + 15, ZL
    adiw YL, ROUND_KEYS
    ldi last_key, lo8(ROUND_KEY(1))
    call mqavr_aes_soft_rounds

    ldi ZL, SUBSTITUTES_TO_ZERO
    .irp row, 0, 1, 2, 3
    ldd r0, Y + \row
    eor STATE + \row, r0
    sts mqavr_aes_soft + FIXED_COLUMN + \row, STATE + \row
    mov STATE + \row, r0
    eor STATE + \row, ZL
    .endr
    ldi last_key, lo8(ROUND_KEY(2))
    call mqavr_aes_soft_rounds

    POINT YL, YH, mqavr_aes_soft + FIXED_STATE + 16
    EACH_DOWN STATE, 16, STORE_DOWN
    pop number_low
    rjmp .Lfixed
END_KERNEL mqavr_aes_soft_ctr_block
