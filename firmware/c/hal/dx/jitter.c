/* The periodic timer of the real-time counter runs on the 32 kHz RC oscillator. */
#include "hal/jitter.h"

#include "hal/common/count_until.h"

static uint16_t until_tick(void)
{
    RTC_PITINTFLAGS = RTC_PI_bm;
    return COUNT_UNTIL(RTC_PITINTFLAGS, 0);
}

void jitter_start(void)
{
    RTC_CLKSEL = RTC_CLKSEL_OSC32K_gc;
    RTC_PITCTRLA = RTC_PERIOD_CYC64_gc | RTC_PITEN_bm;
}

/* From one tick to the next, so that the caller's own time does not show. */
uint16_t jitter_period(void)
{
    until_tick();
    return until_tick();
}

void jitter_stop(void)
{
    RTC_PITCTRLA = 0;
}
