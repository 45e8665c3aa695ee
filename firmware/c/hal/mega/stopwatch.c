/* An ATmega's timers cannot be cascaded, so two of them count the same cycles: timer 1 modulo
 * 65,536 and timer 3 modulo 65,535. After t = 65,536 * high + low cycles timer 1 shows low, and
 * timer 3 shows (high + low) mod 65,535, since 65,536 is 1 there. Their difference is high. */
#include "hal/stopwatch.h"

#define MODULUS 65535U

void stopwatch_init(void)
{
    STOPWATCH_HALT();
    OCR3A = MODULUS - 1;
    stopwatch_take();
}

uint32_t stopwatch_take(void)
{
    uint16_t low = TCNT1, sum = TCNT3;

    TCNT1 = 0;
    TCNT3 = 0;
    /* A borrow adds 65,536, one more than the modulus. */
    uint16_t high = sum - low - (sum < low);
    return (uint32_t)high << 16 | low;
}
