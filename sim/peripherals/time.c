/* Cycles and seconds, and the watchdog, which counts in seconds. */
#include "peripherals/peripherals.h"

void clock_set(Machine *m, uint32_t nominal_hertz)
{
    Chip *chip = &m->chip;
    uint32_t hertz = (uint32_t)((uint64_t)nominal_hertz * m->quirks.clock_per_million / 1000000);
    chip->seconds_at_clock_change = clock_seconds(chip);
    chip->clock_changed_at = chip->cycle;
    chip->hertz = hertz ? hertz : 1;
}

double clock_seconds(const Chip *chip)
{
    double since = chip->hertz ? (double)(chip->cycle - chip->clock_changed_at) / chip->hertz : 0;
    return chip->seconds_at_clock_change + since;
}

uint64_t clock_cycles_in(const Chip *chip, double seconds)
{
    return (uint64_t)(seconds * chip->hertz + 0.5);
}

void watchdog_feed(Chip *chip)
{
    chip->watchdog_at = chip->watchdog_ms ? chip->cycle + clock_cycles_in(chip, chip->watchdog_ms / 1e3) : 0;
    request_service(chip);
}

void watchdog_service(Chip *chip)
{
    if (!chip->watchdog_at || chip->reset_request)
        return;
    if (chip->cycle >= chip->watchdog_at)
        chip->reset_request = RESET_WATCHDOG;
    else
        schedule(chip, chip->watchdog_at);
}
