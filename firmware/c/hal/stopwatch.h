/* Counts CPU cycles to 32 bits on two 16-bit timers, without interrupts. */
#ifndef HAL_STOPWATCH_H
#define HAL_STOPWATCH_H

#include <stdint.h>

#include "hal/family.h"

/* Macros, so that the span holds no call of its own. */
#if defined FAMILY_XMEGA
#define STOPWATCH_RUN() (TCC0.CTRLA = TC_CLKSEL_DIV1_gc)
#define STOPWATCH_HALT() (TCC0.CTRLA = TC_CLKSEL_OFF_gc)
#elif defined FAMILY_DX
#define STOPWATCH_RUN() (TCB0_CTRLA = TCB_ENABLE_bm)
#define STOPWATCH_HALT() (TCB0_CTRLA = 0)
#else
/* Both timers must run equally long, so the two stores lie side by side. */
#define STOPWATCH_CLOCK(select)                                            \
    __asm__ volatile("sts %0, %2\n\tsts %1, %3"                            \
                     :                                                     \
                     : "n"(_SFR_MEM_ADDR(TCCR3B)), "n"(_SFR_MEM_ADDR(TCCR1B)), \
                       "r"((uint8_t)(1 << WGM32 | (select))), "r"((uint8_t)(select)))
#define STOPWATCH_RUN() STOPWATCH_CLOCK(1 << CS10)
#define STOPWATCH_HALT() STOPWATCH_CLOCK(0)
#endif

void stopwatch_init(void);

/* Returns the count and zeroes it. The stopwatch must stand still. */
uint32_t stopwatch_take(void);

#endif
