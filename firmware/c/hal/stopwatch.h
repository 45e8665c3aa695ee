/* Counts CPU cycles on two cascaded 16-bit timers. */
#ifndef DRIVERS_STOPWATCH_H
#define DRIVERS_STOPWATCH_H

#include <avr/io.h>
#include <stdint.h>

/* Macros, so that the span holds no call of its own. */
#define STOPWATCH_RUN() (TCC0.CTRLA = TC_CLKSEL_DIV1_gc)
#define STOPWATCH_HALT() (TCC0.CTRLA = TC_CLKSEL_OFF_gc)

void stopwatch_init(void);

/* Returns the count and zeroes it. The stopwatch must stand still. */
uint32_t stopwatch_take(void);

#endif
