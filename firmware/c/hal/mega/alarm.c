#include "hal/alarm.h"

#include <avr/interrupt.h>

#include "hal/mega/watchdog.h"

#define STEPS (ALARM_SECONDS / 4)

static volatile uint8_t steps_done;

void alarm_restart(void)
{
    watchdog_set(WATCHDOG_4_S);
    steps_done = 0;
}

bool alarm_rang(void)
{
    if (steps_done < STEPS)
        return false;
    steps_done = 0;
    return true;
}

ISR(WDT_vect)
{
    if (++steps_done == STEPS)
        watchdog_set(WATCHDOG_OFF);
}
