/* AES-128 in software (FIPS 197), for chips without an AES unit. The state lives in r2-r17, column
 * by column. An AVR has no cache, so a look-up takes the same time at every address. Cycle costs
 * are the ATmega2560's. */
#pragma once

#include "aes_soft/aes_soft.h"
#include "kernel.inc"

#define STATE 2
#define last_key r24 /* the low byte of the address at which the rounds stop */

/* Offsets in mqavr_aes_soft. aes_soft_ctr_block.S explains the first three. */
#define FIXED_STATE 0
#define FIXED_COLUMN 16
#define FIXED_FOR 20
#define ROUND_KEYS 22
#define ROUND_KEY(round) (mqavr_aes_soft + ROUND_KEYS + 16 * (round))
#define NO_COUNTER 0xFF /* as the top byte of FIXED_FOR */

.macro POINT low, high, address
    ldi \low, lo8(\address)
    ldi \high, hi8(\address)
.endm

/* From here on, LPM looks ZL up in the S-box, or multiplies it by x. */
.macro USE_SBOX
    ldi ZH, hi8(mqavr_aes_soft_tables)
.endm

.macro USE_DOUBLES
    ldi ZH, hi8(mqavr_aes_soft_tables + 256)
.endm

/* register ^= the next byte at `pointer`. Uses r0. */
.macro ADD_FROM register, pointer
    ld r0, \pointer
    eor \register, r0
.endm

/* What the callers of a block routine keep in the registers that it needs besides the state. */
.macro BEGIN_BLOCK
    push r0
    push last_key
    push YL
    push YH
.endm

/* Runs the remaining rounds from the key at Y, and returns. */
.macro END_BLOCK
    ldi last_key, lo8(ROUND_KEY(9))
    call mqavr_aes_soft_rounds
    call mqavr_aes_soft_last_round
    pop YH
    pop YL
    pop last_key
    pop r0
    ret
.endm
