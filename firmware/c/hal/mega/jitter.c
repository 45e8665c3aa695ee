/* The watchdog cannot make a timer capture, so a loop of 8 cycles counts until its flag rises. */
#include "hal/jitter.h"

#include "hal/mega/watchdog.h"

void jitter_start(void)
{
    watchdog_set(WATCHDOG_16_MS);
    jitter_period();
}

uint16_t jitter_period(void)
{
    uint16_t rounds = 0;

    WDTCSR = WATCHDOG_16_MS | 1 << WDIF;
    __asm__ volatile("1: adiw %0, 1\n\t"
                     "breq 2f\n\t"
                     "lds __tmp_reg__, %1\n\t"
                     "sbrs __tmp_reg__, %2\n\t"
                     "rjmp 1b\n"
                     "2:"
                     : "+w"(rounds)
                     : "n"(_SFR_MEM_ADDR(WDTCSR)), "n"(WDIF));
    return rounds;
}

void jitter_stop(void)
{
    watchdog_set(WATCHDOG_OFF);
}
