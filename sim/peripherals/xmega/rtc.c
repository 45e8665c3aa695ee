/* The real-time counter, on the 32 kHz RC oscillator or the low-power one. They run free of the
 * CPU's clock: each of their periods is off by a little seeded noise. */
#include "peripherals/xmega/xmega.h"

enum { CTRL = 0x400, STATUS, INTCTRL, INTFLAGS, TEMP, CNT = 0x408, PER = 0x40A, COMP = 0x40C };
enum { OVFIF = 0x01, COMPIF = 0x02, OVERFLOW_VECTOR = 10, COMPARE_VECTOR };
enum { RTCEN = 0x01, FROM_ULP = 0, FROM_RC_1K = 2, FROM_RC_32K = 6 };

/* The standard deviation of one 32 kHz period. It is assumed, not measured. */
#define JITTER_SECONDS 15e-9
#define TICKS_LOOKED_AHEAD 4096

void rtc_reset(Machine *m)
{
    m->chip.rtc.period = 0xFFFF;
    m->chip.rtc.random = m->jitter_seed << 32 ^ m->chip.cycle;
}

/* A sum of four uniform bytes is near enough to normal. Its mean is 510, its deviation 147.8. */
static double normal_noise(uint64_t *state)
{
    uint64_t bytes = next_random(state);
    return ((double)((bytes & 255) + (bytes >> 8 & 255) + (bytes >> 16 & 255) + (bytes >> 24 & 255)) - 510) / 147.8;
}

/* Returns the flags that the tick sets. */
static uint8_t tick(Rtc *rtc)
{
    uint8_t flags = (rtc->count == rtc->period ? OVFIF : 0) | (rtc->count == rtc->compare ? COMPIF : 0);
    rtc->count = flags & OVFIF ? 0 : rtc->count + 1;
    rtc->ticks_at += rtc->tick_seconds + rtc->jitter_seconds * normal_noise(&rtc->random);
    return flags;
}

static uint64_t cycle_at(const Chip *chip, double seconds)
{
    double since = seconds - chip->seconds_at_clock_change;
    return chip->clock_changed_at + (since > 0 ? clock_cycles_in(chip, since) : 0);
}

static uint8_t flags_on_channel(const Chip *chip, unsigned channel)
{
    uint8_t source = chip->io[EVSYS_MUX + channel];
    return source == MUX_RTC_OVERFLOW ? OVFIF : source == MUX_RTC_COMPARE ? COMPIF : 0;
}

static void catch_up(Machine *m)
{
    Chip *chip = &m->chip;
    while (chip->rtc.running && cycle_at(chip, chip->rtc.ticks_at) <= chip->cycle) {
        uint8_t flags = tick(&chip->rtc);
        chip->rtc.flags |= flags;
        for (unsigned channel = 0; flags && channel < EVENT_CHANNELS; channel++) {
            if (flags & flags_on_channel(chip, channel)) {
                timers_before_write(m);
                timers_event(chip, channel);
            }
        }
    }
}

void rtc_update(Machine *m)
{
    catch_up(m);
    m->chip.rtc.due_at = 0;
    request_service(&m->chip);
}

/* Returns whether the source is modelled. */
bool rtc_restart(Machine *m)
{
    static const uint16_t prescalers[8] = {0, 1, 2, 8, 16, 64, 256, 1024};
    Chip *chip = &m->chip;
    Rtc *rtc = &chip->rtc;
    unsigned source = chip->io[CLK_RTCCTRL] >> 1 & 7;
    bool from_rc = source == FROM_RC_1K || (source == FROM_RC_32K && !IS_A1);
    bool runs = chip->io[CLK_RTCCTRL] & RTCEN && rtc->control && m->quirks.rc32k != RC32K_STOPPED &&
                (source == FROM_ULP || (from_rc && chip->io[OSC_CTRL] & RC_32K));
    double periods = prescalers[rtc->control] * (source == FROM_RC_32K ? 1 : 32);
    double seconds = periods / (source == FROM_ULP ? 32000 : 32768);
    /* A locked oscillator keeps step with the CPU: a tick is a whole number of cycles. */
    bool locked = m->quirks.rc32k == RC32K_LOCKED;
    if (locked)
        seconds = (double)clock_cycles_in(chip, seconds) / chip->hertz;
    if (runs && !rtc->running)
        rtc->ticks_at = clock_seconds(chip) + seconds;
    rtc->running = runs && seconds > 0;
    rtc->tick_seconds = seconds;
    rtc->jitter_seconds = locked ? 0 : JITTER_SECONDS * __builtin_sqrt(periods);
    return source == FROM_ULP || from_rc;
}

static uint64_t next_due(const Chip *chip)
{
    Rtc ahead = chip->rtc;
    uint8_t wanted = (ahead.levels & 3 ? OVFIF : 0) | (ahead.levels & 12 ? COMPIF : 0);
    for (unsigned channel = 0; channel < EVENT_CHANNELS; channel++)
        wanted |= flags_on_channel(chip, channel);
    if (!wanted)
        return NEVER;
    double seconds = ahead.ticks_at;
    for (unsigned i = 0; i < TICKS_LOOKED_AHEAD && !(tick(&ahead) & wanted); i++)
        seconds = ahead.ticks_at;
    return cycle_at(chip, seconds);
}

void rtc_service(Machine *m)
{
    Chip *chip = &m->chip;
    if (!chip->rtc.running)
        return;
    if (chip->cycle >= chip->rtc.due_at) {
        catch_up(m);
        chip->rtc.due_at = next_due(chip);
    }
    schedule(chip, chip->rtc.due_at);
}

static uint16_t *word_register(Rtc *rtc, uint16_t address)
{
    address &= ~1u;
    return address == CNT ? &rtc->count : address == PER ? &rtc->period : address == COMP ? &rtc->compare : NULL;
}

int rtc_read(Machine *m, uint16_t address)
{
    Rtc *rtc = &m->chip.rtc;
    const uint16_t *word = word_register(rtc, address);
    catch_up(m);
    if (word && !(address & 1)) {
        rtc->temp = *word >> 8;
        return *word & 0xFF;
    }
    switch (word ? TEMP : address) {
    case CTRL: return rtc->control;
    case STATUS: return 0; /* a write takes effect at once, so SYNCBUSY is never set */
    case INTCTRL: return rtc->levels;
    case INTFLAGS: return rtc->flags;
    case TEMP: return rtc->temp;
    default: return -1;
    }
}

bool rtc_write(Machine *m, uint16_t address, uint8_t value)
{
    Rtc *rtc = &m->chip.rtc;
    uint16_t *word = word_register(rtc, address);
    rtc_update(m);
    if (word && address & 1) {
        *word = (uint16_t)(value << 8 | rtc->temp);
        return true;
    }
    switch (word ? TEMP : address) {
    case CTRL: rtc->control = value & 7; rtc_restart(m); return true;
    case INTCTRL: rtc->levels = value & 15; return true;
    case INTFLAGS: rtc->flags &= ~value; return true;
    case TEMP: rtc->temp = value; return true;
    default: return false;
    }
}

void rtc_requests(const Chip *chip, Request *request)
{
    if (chip->rtc.flags & OVFIF)
        request_interrupt(request, chip->rtc.levels, OVERFLOW_VECTOR);
    if (chip->rtc.flags & COMPIF)
        request_interrupt(request, chip->rtc.levels >> 2, COMPARE_VECTOR);
}

void rtc_acknowledge(Chip *chip, unsigned vector)
{
    chip->rtc.flags &= ~(vector == OVERFLOW_VECTOR ? OVFIF : vector == COMPARE_VECTOR ? COMPIF : 0);
}
