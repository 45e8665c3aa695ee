/* A chip with its program, its surroundings and the simulator's checks. */
#ifndef STATE_H
#define STATE_H

#include <stddef.h>

#include "base/chip.h"
#include "base/instruction.h"

#define MESSAGE_BYTES 160
#define MAX_WARNINGS 64

typedef enum {
    STOP_NONE,
    STOP_IDLE,       /* asleep, and only the host or a timer can change that */
    STOP_BREAKPOINT, /* also the return from a routine that the host called */
    STOP_CHECK,      /* a strict check failed; lasts until a reset */
    STOP_POWER,      /* the power is off */
} Stop;

typedef struct {
    uint32_t address;
    char text[MESSAGE_BYTES];
} Report;

/* Ways in which a real chip might differ from what is assumed here; see host/simulator/quirks.py. */
typedef struct {
    bool aes_xor_needs_read, aes_key_spoils_result, aes_start_needs_state, aes_ready_sticks;
    bool flash_forgets, eeprom_forgets;
    uint32_t aes_cycles, clock_per_million, rc32k_per_million;
    enum { RC32K_JITTERS, RC32K_LOCKED, RC32K_STOPPED } rc32k;
    bool has_slow_ops;
    uint8_t first_slow_op, last_slow_op;
} Quirks;

#define PORT_COUNT 16

typedef struct Machine Machine;
typedef struct Bus Bus;

/* Watches a run. Without an observer the core runs at full speed. */
typedef struct {
    void (*before_instruction)(Machine *m, const Instruction *instruction);
    void (*after_return_address)(Machine *m); /* optional: a call or an interrupt has pushed one */
    void (*before_page_change)(Machine *m);   /* optional: `chip.nvm` describes it */
} Observer;

struct Machine {
    Chip chip;
    Nonvolatile *memory;
    Stop stop;
    const Observer *observer;
    const Bus *bus;
    bool lenient, simavr_only;
    Quirks quirks;
    uint64_t jitter_seed;
    uint8_t pins_held_low[PORT_COUNT], pins_tapped[PORT_COUNT];
    uint16_t host_call_sp; /* where SP is once a routine that the host called has returned, or 0 */
    uint8_t wired_usarts; /* one bit for each USART that the serial line reaches */
    uint16_t stack_limit; /* the first address above static data */
    uint64_t counted_cycles, overruns, idle_polls, nvm_steps;
    uint64_t cut_at_step, cut_seed;
    uint32_t erasures[FLASH_BYTES / FLASH_PAGE_BYTES]; /* of each page, which wear it out */
    Report failure, warnings[MAX_WARNINGS];
    unsigned warning_count;
    Instruction code[CODE_SLOTS];
};

/* A tapped button is let go briefly every few seconds. */
static inline uint8_t pins_pressed(const Machine *m, unsigned port)
{
    enum { PERIOD_CYCLES = 80000000, RELEASED_CYCLES = 2000000 };
    bool is_down = m->chip.cycle % PERIOD_CYCLES >= RELEASED_CYCLES;
    return m->pins_held_low[port] | (is_down ? m->pins_tapped[port] : 0);
}

/* Ends the run: the chip could not go on. */
__attribute__((format(printf, 2, 3), cold)) void halt(Machine *m, const char *format, ...);

/* Silicon would go on, perhaps wrongly: ends the run, or warns if the machine is lenient. */
__attribute__((format(printf, 2, 3), cold)) void violation(Machine *m, const char *format, ...);

/* Whether CCP is unlocked with this key; if not, reports that `what` needs it. */
bool ccp_allows(Machine *m, uint8_t key, const char *what);

/* Both CCP and a write to SPL hold interrupts off for this long. */
#define GUARD_CYCLES 4

static inline void schedule(Chip *chip, uint64_t cycle)
{
    if (cycle < chip->service_at)
        chip->service_at = cycle;
}

static inline void request_service(Chip *chip)
{
    chip->service_at = 0;
}

/* SplitMix64: seeded noise for fresh SRAM, torn pages and jitter. */
static inline uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

#endif
