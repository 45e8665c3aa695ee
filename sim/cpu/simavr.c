/* The bridge to libsimavr's core, which has no XMEGA but runs every instruction that touches only
 * registers and flags. It runs those without a fast path, or on request all of them. */
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

#include "cpu/cpu.h"

bool simavr_can_run(const Instruction *instruction)
{
    return instruction->op <= OP_SBRS;
}

void simavr_run_one(Machine *m)
{
    static avr_t avr = {
        .mmcu = CHIP_NAME,
        .ramend = SRAM_END,
        .flashend = FLASH_BYTES - 1,
        .vector_size = 4,
        .address_size = PC_BYTES,
        .state = cpu_Running,
    };
    Cpu *cpu = &m->chip.cpu;

    avr.flash = m->memory->flash;
    avr.data = cpu->r;
    avr.pc = cpu->pc * 2;
    avr.cycle = m->chip.cycle;
    avr.run_cycle_count = 1;
    for (int bit = 0; bit < 8; bit++)
        avr.sreg[bit] = cpu->sreg >> bit & 1;

    uint32_t next = avr_run_one(&avr) / 2;

    cpu->pc = next < FLASH_WORDS ? next : OUTSIDE_FLASH;
    m->chip.cycle = avr.cycle;
    cpu->sreg = 0;
    for (int bit = 0; bit < 8; bit++)
        cpu->sreg |= (avr.sreg[bit] != 0) << bit;
}
