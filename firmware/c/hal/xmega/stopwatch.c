#include "hal/stopwatch.h"

void stopwatch_init(void)
{
    EVSYS.CH0MUX = EVSYS_CHMUX_TCC0_OVF_gc;
    TCC1.CTRLA = TC_CLKSEL_EVCH0_gc;
}

/* Direct accesses, so that no skipped instruction leaves a pointer aimed at a finished signature.
 */
#define TAKE_COUNT(count, timer)                                                         \
    __asm__ volatile("lds %A0, %1\n\tlds %B0, %1 + 1\n\tsts %1, r1\n\tsts %1 + 1, r1" \
                     : "=r"(count)                                                       \
                     : "n"(_SFR_MEM_ADDR(timer)))

uint32_t stopwatch_take(void)
{
    union {
        uint16_t halves[2];
        uint32_t cycles;
    } count;

    TAKE_COUNT(count.halves[0], TCC0_CNT);
    TAKE_COUNT(count.halves[1], TCC1_CNT);
    return count.cycles;
}
