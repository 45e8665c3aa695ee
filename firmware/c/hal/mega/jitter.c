#include "hal/jitter.h"

#include "hal/common/count_until.h"
#include "hal/mega/watchdog.h"

void jitter_start(void)
{
}

/* Each period is started here, so that the caller's own time does not show. */
uint16_t jitter_period(void)
{
    watchdog_set(WATCHDOG_16_MS);
    return COUNT_UNTIL(WDTCSR, WDIF);
}

void jitter_stop(void)
{
    watchdog_set(WATCHDOG_OFF);
}
