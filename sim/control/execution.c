/* Commands that run the CPU while the host waits. */
#include <stdio.h>
#include <string.h>

#include "base/line.h"
#include "control/control.h"
#include "cpu/cpu.h"

#define CYCLES_BETWEEN_LOOKS (1u << 24)

static void run_for(Machine *m, uint64_t cycles, bool wait_for_host)
{
    uint64_t end = m->chip.cycle + cycles;
    Stop stop = m->stop == STOP_BREAKPOINT && cycles ? machine_step(m) : STOP_NONE;
    while (stop == STOP_NONE && m->chip.cycle < end) {
        uint64_t left = end - m->chip.cycle;
        stop = machine_run(m, m->chip.cycle + (left < CYCLES_BETWEEN_LOOKS ? left : CYCLES_BETWEEN_LOOKS),
                           wait_for_host);
        if (stop == STOP_NONE)
            exit_if_host_is_gone();
    }
    line_write_terminal();
    reply_number(stop);
}

static void reply_cpu(const Cpu *cpu)
{
    reply_hex(cpu->r, sizeof cpu->r);
    reply_hex(cpu->ramp, sizeof cpu->ramp);
    reply_number(cpu->sreg);
    reply_number(cpu->sp);
    reply_number(cpu->pc * 2);
}

/* Takes the most cycles, and whether to stop at a sleep that only a timer would end. */
const char *command_run(Session *session)
{
    session->running = false;
    uint64_t cycles = take_number();
    run_for(&session->machine, cycles, take_number());
    return NULL;
}

/* Calls a routine as if from an interrupt: the program that was running can go on afterwards. */
const char *command_call(Session *session)
{
    Machine *m = &session->machine;
    Chip *chip = &m->chip;
    uint8_t *registers;
    uint64_t entry = take_number(), most_cycles = take_number();
    if (take_hex(&registers) != sizeof chip->cpu.r || entry >= FLASH_BYTES)
        return "a call takes an address in flash and 32 registers";
    session->running = false;
    if (m->stop == STOP_BREAKPOINT)
        m->stop = STOP_NONE;

    const Cpu caller = chip->cpu;
    const Activity activity = chip->activity;
    const uint16_t lowest_sp = chip->lowest_sp;
    const uint64_t start = chip->cycle;
    memcpy(chip->cpu.r, registers, sizeof chip->cpu.r);
    chip->lowest_sp = caller.sp;
    m->host_call_sp = caller.sp;
    push_return_address(m, RETURN_TO_HOST);
    chip->cpu.pc = (uint32_t)entry / 2;
    chip->activity = AWAKE;

    run_for(m, most_cycles, false);
    reply_number(chip->cpu.pc == RETURN_TO_HOST);
    reply_number(chip->cycle - start);
    reply_number(caller.sp - chip->lowest_sp);
    reply_number(caller.sp);
    reply_cpu(&chip->cpu);

    m->host_call_sp = 0;
    chip->cpu = caller;
    chip->activity = activity;
    chip->lowest_sp = lowest_sp < chip->lowest_sp ? lowest_sp : chip->lowest_sp;
    request_service(chip);
    if (m->stop == STOP_BREAKPOINT)
        m->stop = STOP_NONE;
    return NULL;
}

const char *command_cpu(Session *session)
{
    reply_cpu(&session->machine.chip.cpu);
    return NULL;
}

/* Takes a range of addresses, and whether its words get a breakpoint or lose it. */
const char *command_break(Session *session)
{
    uint64_t start = take_number(), end = take_number();
    bool on = take_number();
    if (end > FLASH_BYTES)
        return "a breakpoint must lie in flash";
    for (uint64_t address = start; address < end; address += 2)
        set_breakpoint(&session->machine, (uint32_t)address / 2, on);
    return NULL;
}

/* The next instruction does nothing but take its least time. */
const char *command_skip(Session *session)
{
    Machine *m = &session->machine;
    if (m->chip.cpu.pc >= FLASH_WORDS)
        return "the program counter is outside flash";
    Instruction skipped = decode(m, m->chip.cpu.pc);
    m->chip.cycle += skipped.cycles;
    m->chip.cpu.pc += skipped.words;
    if (m->stop == STOP_BREAKPOINT)
        m->stop = STOP_NONE;
    return NULL;
}
