/* The real-time counter runs on the 32 kHz RC oscillator, and each of its overflows makes TCC1,
 * borrowed from the stopwatch, capture its count. */
#include "hal/jitter.h"

#include "hal/stopwatch.h"

#ifdef RTC_PER

#include "hal/common/captures.h"

void jitter_start(void)
{
    CLK.RTCCTRL = CLK_RTCSRC_RCOSC_gc | CLK_RTCEN_bm;
    while (RTC.STATUS & RTC_SYNCBUSY_bm) {
    }
    RTC.PER = 1; /* two ticks of 1,024 Hz: no event comes faster */
    RTC.CNT = 0;
    RTC.CTRL = RTC_PRESCALER_DIV1_gc;
    EVSYS.CH2MUX = EVSYS_CHMUX_RTC_OVF_gc;
    TCC1.CTRLB = TC1_CCAEN_bm;
    TCC1.CTRLD = (uint8_t)TC_EVACT_CAPT_gc | TC_EVSEL_CH2_gc;
    TCC1.CTRLA = TC_CLKSEL_DIV1_gc;
    jitter_period();
    jitter_period();
}

uint16_t jitter_period(void)
{
    return between_captures(&TCC1.INTFLAGS, TC1_CCAIF_bm, &TCC1.CCA);
}

void jitter_stop(void)
{
    CLK.RTCCTRL = 0;
    TCC1.CTRLA = TC_CLKSEL_OFF_gc;
    TCC1.CTRLFSET = TC_CMD_RESET_gc;
    last_capture = 0;
    stopwatch_init();
}

#else /* The ATxmega256A3BU's counter runs only on a crystal, in the battery's power domain. */

void jitter_start(void)
{
}

uint16_t jitter_period(void)
{
    return 0;
}

void jitter_stop(void)
{
}

#endif
