/* The watchdog as a timer: it runs on its own 128 kHz RC oscillator, and never resets the chip. */
#ifndef HAL_MEGA_WATCHDOG_H
#define HAL_MEGA_WATCHDOG_H

#include "hal/family.h"

#define WATCHDOG_OFF 0
#define WATCHDOG_16_MS (1 << WDIE)
#define WATCHDOG_4_S (1 << WDIE | 1 << WDP3)

/* Starts a new period, and drops an interrupt that is waiting. */
static inline __attribute__((always_inline)) void watchdog_set(uint8_t setting)
{
    __asm__ volatile("in __tmp_reg__, __SREG__\n\t"
                     "cli\n\t"
                     "wdr\n\t"
                     "sts %0, %1\n\t"
                     "sts %0, %2\n\t"
                     "out __SREG__, __tmp_reg__"
                     :
                     : "n"(_SFR_MEM_ADDR(WDTCSR)), "r"((uint8_t)(1 << WDCE | 1 << WDE)),
                       "r"((uint8_t)(1 << WDIF | setting)));
}

#endif
