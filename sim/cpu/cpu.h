/* The CPU: its instructions, and its own registers in I/O space. */
#ifndef CPU_H
#define CPU_H

#include "base/bus.h"

/* decode.c */
Instruction decode(const Machine *m, uint32_t pc);

/* Brings the table up to date after these flash bytes changed. Breakpoints stay. */
void decode_range(Machine *m, uint32_t start, uint32_t length);

/* Returns whether the word had a breakpoint. */
bool set_breakpoint(Machine *m, uint32_t pc, bool on);

/* core.c: runs at least one instruction, and on until `limit` or the next event. */
void core_run(Machine *m, uint64_t limit);

/* rare.c: runs one of the instructions for which the core has no fast path. */
void run_rare(Machine *m, const Instruction *instruction);
void push_return_address(Machine *m, uint32_t pc);
void enter_interrupt(Machine *m, unsigned level, unsigned vector);

/* simavr.c */
bool simavr_can_run(const Instruction *instruction);
void simavr_run_one(Machine *m);

/* registers.c */
int cpu_register_read(Machine *m, uint16_t address);
bool cpu_register_write(Machine *m, uint16_t address, uint8_t value);
void cpu_registers_service(Machine *m);
void note_stack_depth(Machine *m);

static inline uint16_t register_pair(const Cpu *cpu, unsigned low)
{
    return cpu->r[low] | cpu->r[low + 1] << 8;
}

static inline void set_register_pair(Cpu *cpu, unsigned low, unsigned value)
{
    cpu->r[low] = (uint8_t)value;
    cpu->r[low + 1] = (uint8_t)(value >> 8);
}

static inline unsigned ramp_of(unsigned pointer)
{
    return pointer / 2 - (REG_X / 2 - RAMP_X);
}

/* X, Y or Z with its RAMP register. */
static inline uint32_t far_pointer(const Cpu *cpu, unsigned pointer)
{
    return register_pair(cpu, pointer) | (uint32_t)cpu->ramp[ramp_of(pointer)] << 16;
}

/* The same for a load or a store. */
static inline uint32_t data_pointer(const Cpu *cpu, unsigned pointer)
{
    return RAMP_EXTENDS_DATA ? far_pointer(cpu, pointer) : register_pair(cpu, pointer);
}

static inline bool is_sram(uint32_t address)
{
    return address - SRAM_START < SRAM_BYTES;
}

/* The data address that a load or a store is about to touch. */
static inline uint32_t data_address(const Cpu *cpu, const Instruction *instruction)
{
    switch (instruction->op) {
    case OP_LD_DEC:
    case OP_ST_DEC: return data_pointer(cpu, instruction->r) - 1;
    case OP_LDS:
    case OP_STS: return instruction->k | (uint32_t)cpu->ramp[RAMP_D] << 16;
    case OP_IN:
    case OP_OUT: return instruction->k;
    case OP_SBI:
    case OP_CBI: return instruction->d;
    case OP_PUSH: return cpu->sp;
    case OP_POP: return cpu->sp + 1u;
    default: return data_pointer(cpu, instruction->r) + instruction->k;
    }
}

#endif
