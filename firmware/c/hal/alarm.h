/* Rings once, about ALARM_SECONDS after its last restart, and wakes board_sleep. */
#ifndef HAL_ALARM_H
#define HAL_ALARM_H

#include <stdbool.h>

#define ALARM_SECONDS 20

void alarm_restart(void);

/* True once for each ring. The alarm then stands still. */
bool alarm_rang(void);

#endif
