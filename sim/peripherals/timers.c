/* Timers that count up, and the event channels between them. They are brought up to date only
 * when someone looks, or when an interrupt is due. */
#include "peripherals/peripherals.h"

static uint64_t ticks_to_wrap(const Timer *timer)
{
    return (timer->count <= timer->period ? timer->period : timer->most) - timer->count + 1u;
}

/* A match is flagged on the tick that leaves the compare value. */
static uint64_t ticks_to_match(const Timer *timer, uint16_t compare)
{
    if (compare >= timer->count && (uint64_t)(compare - timer->count) < ticks_to_wrap(timer))
        return compare - timer->count + 1u;
    return compare <= timer->period ? ticks_to_wrap(timer) + compare + 1 : NEVER;
}

/* Returns the number of overflows. */
static uint64_t count_up(Timer *timer, uint64_t ticks)
{
    for (unsigned channel = 0; channel < timer->channels && !timer->captures; channel++)
        if (ticks >= ticks_to_match(timer, timer->compare[channel]))
            timer->flags |= TIMER_MATCH << channel;
    if (ticks < ticks_to_wrap(timer)) {
        timer->count += ticks;
        return 0;
    }
    if (!timer->overflows_at_most || timer->period == timer->most || timer->count > timer->period)
        timer->flags |= TIMER_OVERFLOW;
    ticks -= ticks_to_wrap(timer);
    timer->count = ticks % (timer->period + 1u);
    return 1 + ticks / (timer->period + 1u);
}

/* An overflow reaches the next timer of a cascade one cycle late. */
static void carry(Chip *chip, unsigned source, uint64_t overflows, bool last_is_now, unsigned depth)
{
    for (unsigned i = 0; i < TIMER_COUNT && overflows && depth < TIMER_COUNT; i++) {
        Timer *timer = &chip->timer[i];
        if (timer->clock != TIMER_EVENTS || !(chip->event_timers[timer->count_channel] >> source & 1))
            continue;
        timer->carry_pending |= last_is_now;
        carry(chip, i, count_up(timer, overflows - last_is_now), false, depth + 1);
    }
}

void timers_update(Machine *m)
{
    Chip *chip = &m->chip;
    uint64_t then = chip->timers_updated_at, now = chip->cycle;
    if (now == then)
        return;
    chip->timers_updated_at = now;
    if (chip->timer[STOPWATCH].clock)
        m->counted_cycles += now - then;
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        if (chip->timer[i].carry_pending) {
            chip->timer[i].carry_pending = false;
            carry(chip, i, count_up(&chip->timer[i], 1), false, 0);
        }
    }
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        Timer *timer = &chip->timer[i];
        if (timer->clock != TIMER_PRESCALED)
            continue;
        unsigned shift = timer->shift;
        uint64_t overflows = count_up(timer, (now >> shift) - (then >> shift));
        carry(chip, i, overflows, timer->count == 0 && now >> shift << shift == now, 0);
    }
}

static uint64_t ticks_to_interrupt(const Timer *timer, bool feeds_interrupt)
{
    uint64_t ticks = timer->overflow_level & 3 || feeds_interrupt ? ticks_to_wrap(timer) : NEVER;
    for (unsigned channel = 0; channel < timer->channels; channel++) {
        uint64_t to_match = ticks_to_match(timer, timer->compare[channel]);
        if (timer->compare_levels >> 2 * channel & 3 && to_match < ticks)
            ticks = to_match;
    }
    return ticks;
}

static uint64_t next_interrupt(const Chip *chip)
{
    bool cascade_interrupts = false;
    for (const Timer *timer = chip->timer; timer < chip->timer + TIMER_COUNT; timer++) {
        if (timer->clock == TIMER_EVENTS && (timer->overflow_level || timer->compare_levels)) {
            if (timer->carry_pending)
                return chip->cycle + 1;
            cascade_interrupts = true;
        }
    }
    uint64_t next = NEVER;
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        const Timer *timer = &chip->timer[i];
        uint64_t ticks = timer->clock == TIMER_PRESCALED ? ticks_to_interrupt(timer, cascade_interrupts) : NEVER;
        if (ticks == NEVER)
            continue;
        unsigned shift = timer->shift;
        uint64_t cycle = ((chip->cycle >> shift) + ticks) << shift;
        next = cycle < next ? cycle : next;
    }
    return next;
}

void timers_service(Machine *m)
{
    Chip *chip = &m->chip;
    if (chip->cycle >= chip->timers_due_at) {
        timers_update(m);
        chip->timers_due_at = next_interrupt(chip);
    }
    schedule(chip, chip->timers_due_at);
}

void timers_before_write(Machine *m)
{
    timers_update(m);
    m->chip.timers_due_at = 0;
    request_service(&m->chip);
}

/* The high byte of a 16-bit register passes through TEMP, so that both change in one cycle. */
uint8_t timer_read_word(Timer *timer, uint16_t word, bool high)
{
    if (high)
        return timer->temp;
    timer->temp = word >> 8;
    return word & 0xFF;
}

/* An ATmega takes the high byte first, the others the low one. */
void timer_write_word(Timer *timer, uint16_t *word, bool high, uint8_t value)
{
    if (high == IS_MEGA)
        timer->temp = value;
    else
        *word = (uint16_t)(high ? value << 8 | timer->temp : timer->temp << 8 | value);
}

void timers_event(Chip *chip, unsigned event_channel)
{
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        Timer *timer = &chip->timer[i];
        if (timer->clock == TIMER_EVENTS && timer->count_channel == event_channel)
            carry(chip, i, count_up(timer, 1), true, 0);
        unsigned channel = (event_channel - timer->capture_channel) % EVENT_CHANNELS;
        if (channel < timer->channels && timer->capturing >> channel & 1) {
            timer->compare[channel] = timer->count + (timer->captures_late && timer->carry_pending);
            timer->flags |= TIMER_MATCH << channel;
        }
    }
}

void timers_requests(const Chip *chip, Request *request)
{
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        const Timer *timer = &chip->timer[i];
        if (timer->flags & TIMER_OVERFLOW)
            request_interrupt(request, timer->overflow_level, timer->overflow_vector);
        for (unsigned channel = 0; timer->compare_levels && channel < timer->channels; channel++)
            if (timer->flags & TIMER_MATCH << channel)
                request_interrupt(request, timer->compare_levels >> 2 * channel, timer->compare_vector + channel);
    }
}

void timers_acknowledge(Chip *chip, unsigned vector)
{
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        Timer *timer = &chip->timer[i];
        unsigned channel = vector - timer->compare_vector;
        if (vector == timer->overflow_vector)
            timer->flags &= ~TIMER_OVERFLOW;
        else if (channel < timer->channels && !timer->captures)
            timer->flags &= ~(TIMER_MATCH << channel);
    }
}
