/* The counted cycles (those while TCC0 runs), by the address of the instruction that spent them. */
#include <string.h>

#include "analysis/analysis.h"

static uint64_t cycles_at[CODE_SLOTS], counted_before;
static uint32_t previous_pc;

static void charge_previous(const Machine *m)
{
    const Chip *chip = &m->chip;
    uint64_t counted = m->counted_cycles + (chip->timer[STOPWATCH].clock ? chip->cycle - chip->timers_updated_at : 0);
    cycles_at[previous_pc] += counted - counted_before;
    counted_before = counted;
}

static void observe(Machine *m, const Instruction *instruction)
{
    (void)instruction;
    charge_previous(m);
    previous_pc = m->chip.cpu.pc;
}

static const Observer profiler = {.before_instruction = observe};

const char *command_start_profile(Session *session)
{
    observe(&session->machine, NULL);
    memset(cycles_at, 0, sizeof cycles_at);
    session->machine.observer = &profiler;
    return NULL;
}

const char *command_profile(Session *session)
{
    if (session->machine.observer != &profiler)
        return "the profiler is off; call start_profile first";
    charge_previous(&session->machine);
    for (uint32_t pc = 0; pc < CODE_SLOTS; pc++) {
        if (cycles_at[pc]) {
            reply_number(pc * 2);
            reply_number(cycles_at[pc]);
        }
    }
    return NULL;
}
