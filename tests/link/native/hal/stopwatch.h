/* Stands in for the timers when the application is compiled for the PC. */
#include <stdint.h>

#define STOPWATCH_RUN() ((void)0)
#define STOPWATCH_HALT() ((void)0)

static inline void stopwatch_init(void)
{
}

static inline uint32_t stopwatch_take(void)
{
    return 1;
}
