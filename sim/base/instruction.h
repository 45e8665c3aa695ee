/* The program, decoded once: every flash word with its operands and its cycle count. */
#ifndef INSTRUCTION_H
#define INSTRUCTION_H

#include "base/chip.h"

/* Slots after the flash: two that catch a runaway program, and one to which a called routine
 * returns. */
#define OUTSIDE_FLASH FLASH_WORDS
#define RETURN_TO_HOST (FLASH_WORDS + 2)
#define CODE_SLOTS (FLASH_WORDS + 3)

typedef enum {
    /* These touch only registers and flags, so libsimavr runs them as any AVR does. */
    OP_NOP, OP_MOV, OP_MOVW, OP_LDI,
    OP_ADD, OP_ADC, OP_SUB, OP_SBC, OP_CP, OP_CPC, OP_SUBI, OP_SBCI, OP_CPI, OP_ADIW, OP_SBIW,
    OP_AND, OP_OR, OP_EOR, OP_ANDI, OP_ORI,
    OP_COM, OP_NEG, OP_INC, OP_DEC, OP_SWAP, OP_ASR, OP_LSR, OP_ROR,
    OP_MUL, OP_MUL_OTHER, OP_BLD, OP_BST,
    OP_BRBS, OP_BRBC, OP_CPSE, OP_SBRC, OP_SBRS,
    /* These differ between the families in memory map, timing or interrupt handling. */
    OP_LD, OP_LD_INC, OP_LD_DEC, OP_LDS, OP_IN, OP_POP, OP_LPM, OP_ELPM,
    OP_ST, OP_ST_INC, OP_ST_DEC, OP_STS, OP_OUT, OP_PUSH, OP_SBI, OP_CBI,
    OP_XCH, OP_LAS, OP_LAC, OP_LAT,
    OP_SBIC, OP_SBIS, OP_BSET, OP_BCLR,
    OP_JMP, OP_IJMP, OP_CALL, OP_ICALL, OP_RET, OP_RETI,
    OP_SPIN, OP_SLEEP, OP_WDR, OP_SPM, OP_DES, OP_ERASED, OP_ILLEGAL, OP_OUTSIDE, OP_BREAKPOINT,
} Op;

typedef struct {
    uint8_t op;
    uint8_t d;          /* the register written, or stored */
    uint8_t r;          /* the second register, a pointer's low register, or a bit mask */
    uint8_t cycles : 4; /* the least: no branch taken, no skip, data in I/O space */
    uint8_t words : 4;
    uint32_t k; /* a constant, an address, a displacement, a target, the words that a skip passes;
                 * 1 for Z+ in LPM and SPM, and for EIND in IJMP and ICALL */
} Instruction;

static inline bool is_store(const Instruction *instruction)
{
    return instruction->op >= OP_ST && instruction->op <= OP_LAT;
}

#endif
