/* Arithmetic with its flags, for the core's fast path. The tests hold it against libsimavr. */
#ifndef ALU_H
#define ALU_H

#include "base/chip.h"

/* Z, N and S of every byte, for V = 0. */
#define SIGN_1(n) ((n) == 0 ? FLAG_Z : (n) >= 128 ? FLAG_N | FLAG_S : 0)
#define SIGN_4(n) SIGN_1(n), SIGN_1(n + 1), SIGN_1(n + 2), SIGN_1(n + 3)
#define SIGN_16(n) SIGN_4(n), SIGN_4(n + 4), SIGN_4(n + 8), SIGN_4(n + 12)
#define SIGN_64(n) SIGN_16(n), SIGN_16(n + 16), SIGN_16(n + 32), SIGN_16(n + 48)
static const uint8_t sign_flags[256] = {SIGN_64(0), SIGN_64(64), SIGN_64(128), SIGN_64(192)};

/* XORed onto the sign flags: an overflow sets V and inverts S. */
#define OVERFLOW (FLAG_V | FLAG_S)

/* H, V and C from the carries into bits 4 to 8. */
#define CARRY_2(flags) flags, (flags) | FLAG_H
#define CARRY_8(flags) CARRY_2(flags), CARRY_2(flags), CARRY_2(flags), CARRY_2(flags)
static const uint8_t carry_flags[32] = {
    CARRY_8(0), CARRY_8(OVERFLOW), CARRY_8(OVERFLOW | FLAG_C), CARRY_8(FLAG_C),
};

static inline uint8_t sum_flags(unsigned *sreg, unsigned a, unsigned b, unsigned sum)
{
    unsigned flags = sign_flags[sum & 0xFF] ^ carry_flags[(a ^ b ^ sum) >> 4 & 31];
    *sreg = (*sreg & (FLAG_T | FLAG_I)) | flags;
    return (uint8_t)sum;
}

static inline uint8_t alu_add(unsigned *sreg, unsigned a, unsigned b, unsigned carry)
{
    return sum_flags(sreg, a, b, a + b + carry);
}

static inline uint8_t alu_subtract(unsigned *sreg, unsigned a, unsigned b)
{
    return sum_flags(sreg, a, b, a - b);
}

static inline uint8_t alu_subtract_carry(unsigned *sreg, unsigned a, unsigned b)
{
    unsigned keep_zero = *sreg | ~(unsigned)FLAG_Z;
    uint8_t result = sum_flags(sreg, a, b, a - b - (*sreg & FLAG_C));
    *sreg &= keep_zero;
    return result;
}

static inline uint8_t alu_logic(unsigned *sreg, uint8_t result)
{
    *sreg = (*sreg & (FLAG_C | FLAG_H | FLAG_T | FLAG_I)) | sign_flags[result];
    return result;
}

static inline uint8_t alu_count(unsigned *sreg, uint8_t result, uint8_t overflows_at)
{
    alu_logic(sreg, result);
    *sreg ^= result == overflows_at ? OVERFLOW : 0;
    return result;
}

static inline uint8_t alu_shift_right(unsigned *sreg, uint8_t value, uint8_t top)
{
    uint8_t result = value >> 1 | top;
    unsigned carry = value & 1, overflow = carry ^ top >> 7;
    *sreg = (*sreg & (FLAG_H | FLAG_T | FLAG_I)) | carry | (sign_flags[result] ^ overflow * OVERFLOW);
    return result;
}

/* ADIW and SBIW, whose constant never reaches the top bits. */
static inline unsigned alu_word(unsigned *sreg, unsigned before, unsigned after)
{
    unsigned carries = (before ^ after) >> 15, carry = carries >> 1 & 1;
    unsigned flags = (after & 0xFFFF) == 0 ? FLAG_Z : after & 0x8000 ? FLAG_N | FLAG_S : 0;
    flags ^= ((carries & 1) ^ carry) * OVERFLOW;
    *sreg = (*sreg & (FLAG_H | FLAG_T | FLAG_I)) | flags | carry;
    return after;
}

static inline unsigned alu_multiply(unsigned *sreg, unsigned a, unsigned b)
{
    unsigned product = a * b;
    *sreg = (*sreg & ~(unsigned)(FLAG_C | FLAG_Z)) | product >> 15 | (product ? 0 : FLAG_Z);
    return product;
}

#endif
