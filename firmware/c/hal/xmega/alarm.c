/* TCD0 overflows every 2 s, and TCE0 counts that. Every XMEGA has these two. */
#include "hal/alarm.h"

#include <avr/interrupt.h>

#include "hal/family.h"

#define TICKS_IN_TWO_SECONDS (2 * CPU_HZ / 1024)
#define RANG _SFR_MEM8(0) /* GPIO0 */

void alarm_restart(void)
{
    EVSYS.CH1MUX = EVSYS_CHMUX_TCD0_OVF_gc;
    TCD0.PER = TICKS_IN_TWO_SECONDS - 1;
    TCE0.PER = ALARM_SECONDS / 2 - 1;
    TCD0.CTRLFSET = TC_CMD_RESTART_gc;
    TCE0.CTRLFSET = TC_CMD_RESTART_gc;
    TCE0.INTFLAGS = TC0_OVFIF_bm;
    RANG = 0;
    TCE0.INTCTRLA = TC_OVFINTLVL_LO_gc;
    TCE0.CTRLA = TC_CLKSEL_EVCH1_gc;
    TCD0.CTRLA = TC_CLKSEL_DIV1024_gc;
}

bool alarm_rang(void)
{
    if (!RANG)
        return false;
    TCD0.CTRLA = TC_CLKSEL_OFF_gc;
    RANG = 0;
    return true;
}

/* SBI changes no register and no flag, so nothing needs saving. */
ISR(TCE0_OVF_vect, ISR_NAKED)
{
    __asm__ volatile("sbi %i0, 0\n\treti" : : "n"(&RANG));
}
