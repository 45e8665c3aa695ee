/* TCB1 counts the overflows of TCB0. In capture mode both run through all 16 bits. */
#include "hal/stopwatch.h"

void stopwatch_init(void)
{
    TCB0_CTRLB = TCB_CNTMODE_CAPT_gc;
    TCB1_CTRLB = TCB_CNTMODE_CAPT_gc;
    EVSYS_CHANNEL0 = EVSYS_CHANNEL0_TCB0_OVF_gc;
    EVSYS_USERTCB1COUNT = 1; /* channel 0 */
    TCB1_CTRLA = TCB_CLKSEL_EVENT_gc | TCB_ENABLE_bm;
}

uint32_t stopwatch_take(void)
{
    uint32_t cycles = (uint32_t)TCB1_CNT << 16 | TCB0_CNT;

    TCB0_CNT = 0;
    TCB1_CNT = 0;
    return cycles;
}
