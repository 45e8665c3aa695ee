/* TCA0 interrupts every 2.5 s, since it cannot count much further. */
#include "hal/alarm.h"

#include <avr/interrupt.h>

#include "hal/family.h"

#define STEPS 8

static volatile uint8_t steps_done;

void alarm_restart(void)
{
    TCA0_SINGLE_CTRLA = 0;
    TCA0_SINGLE_INTFLAGS = TCA_SINGLE_OVF_bm;
    steps_done = 0;
    TCA0_SINGLE_CNT = 0;
    TCA0_SINGLE_PER = CPU_HZ / 1024 * ALARM_SECONDS / STEPS;
    TCA0_SINGLE_INTCTRL = TCA_SINGLE_OVF_bm;
    TCA0_SINGLE_CTRLA = TCA_SINGLE_CLKSEL_DIV1024_gc | TCA_SINGLE_ENABLE_bm;
}

bool alarm_rang(void)
{
    if (steps_done < STEPS)
        return false;
    steps_done = 0;
    return true;
}

ISR(TCA0_OVF_vect)
{
    TCA0_SINGLE_INTFLAGS = TCA_SINGLE_OVF_bm;
    if (++steps_done == STEPS)
        TCA0_SINGLE_CTRLA = 0;
}
