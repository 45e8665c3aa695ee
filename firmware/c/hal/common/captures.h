/* For jitter.c on chips whose slow oscillator can make a timer capture its count. */
#include <stdint.h>

static uint16_t last_capture;

/* Waits for the next capture, and returns the cycles since the last one, or 0 if none comes. */
static inline uint16_t between_captures(volatile uint8_t *flags, uint8_t captured,
                                        volatile uint16_t *capture)
{
    for (uint16_t patience = UINT16_MAX; patience > 0; patience--) {
        if (*flags & captured) {
            uint16_t before = last_capture;
            last_capture = *capture;
            return last_capture - before;
        }
    }
    return 0;
}
