/* The real-time counter runs on the 32 kHz RC oscillator, and each of its overflows makes TCB1,
 * borrowed from the stopwatch, capture its count. */
#include "hal/jitter.h"

#include "hal/common/captures.h"
#include "hal/stopwatch.h"

void jitter_start(void)
{
    while (RTC_STATUS != 0) {
    }
    RTC_PER = 63;
    RTC_CTRLA = RTC_RTCEN_bm;
    EVSYS_CHANNEL1 = EVSYS_CHANNEL1_RTC_OVF_gc;
    EVSYS_USERTCB1CAPT = 2; /* channel 1 */
    TCB1_CTRLA = 0;
    TCB1_EVCTRL = TCB_CAPTEI_bm;
    TCB1_CTRLA = TCB_ENABLE_bm;
    jitter_period();
    jitter_period();
}

uint16_t jitter_period(void)
{
    return between_captures(&TCB1_INTFLAGS, TCB_CAPT_bm, &TCB1_CCMP);
}

void jitter_stop(void)
{
    RTC_CTRLA = 0;
    TCB1_CTRLA = 0;
    TCB1_EVCTRL = 0;
    TCB1_CNT = 0;
    last_capture = 0;
    stopwatch_init();
}
