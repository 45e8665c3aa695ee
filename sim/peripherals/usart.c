/* The USARTs, with the byte times of their baud rate. Those that are wired reach the serial line. */
#include <string.h>

#include "base/line.h"
#include "peripherals/peripherals.h"

static uint64_t byte_ticks(const Usart *usart)
{
    return (uint64_t)usart->bit_ticks * usart->frame_bits;
}

static uint16_t over_the_line(const Machine *m, const Usart *usart, uint8_t byte)
{
    return line_pass(byte, (double)m->chip.hertz * TICKS_PER_CYCLE / usart->bit_ticks);
}

static bool listens(const Machine *m, unsigned index)
{
    return m->wired_usarts >> index & 1 && m->chip.usart[index].receives;
}

static void begin_arrival(Machine *m, Usart *usart, uint64_t start)
{
    int byte = line_take();
    usart->arrives_at = byte < 0 ? 0 : start + byte_ticks(usart);
    if (byte < 0)
        return;
    usart->arriving = over_the_line(m, usart, (uint8_t)byte);
    if (usart->received_count == 3) {
        usart->received_count = 2;
        usart->overflow = true;
        m->overruns++;
    }
}

static void schedule_ticks(Chip *chip, uint64_t ticks)
{
    if (ticks)
        schedule(chip, (ticks + TICKS_PER_CYCLE - 1) / TICKS_PER_CYCLE);
}

static void update(Machine *m, unsigned index)
{
    Usart *usart = &m->chip.usart[index];
    uint64_t now = m->chip.cycle * TICKS_PER_CYCLE;
    while (usart->arrives_at && usart->arrives_at <= now) {
        usart->received[usart->received_count++] = usart->arriving;
        line_top_up();
        begin_arrival(m, usart, usart->arrives_at);
        request_service(&m->chip);
    }
    if (!usart->arrives_at && listens(m, index))
        begin_arrival(m, usart, now);
    while (usart->sent_at && usart->sent_at <= now) {
        if (m->wired_usarts >> index & 1)
            line_put((uint8_t)over_the_line(m, usart, usart->sending));
        usart->sending = usart->waiting;
        usart->sent_at = usart->has_waiting ? usart->sent_at + byte_ticks(usart) : 0;
        usart->sent |= !usart->has_waiting;
        usart->has_waiting = false;
        request_service(&m->chip);
    }
    schedule_ticks(&m->chip, usart->arrives_at);
    schedule_ticks(&m->chip, usart->sent_at);
}

void usart_service(Machine *m)
{
    for (unsigned i = 0; i < USART_COUNT; i++)
        if (m->chip.usart[i].receives || m->chip.usart[i].sent_at)
            update(m, i);
}

Usart *usart_before_read(Machine *m, unsigned index)
{
    if (m->chip.cycle >= m->chip.service_at)
        update(m, index);
    return &m->chip.usart[index];
}

Usart *usart_before_write(Machine *m, unsigned index)
{
    update(m, index);
    request_service(&m->chip);
    return &m->chip.usart[index];
}

void usart_note_poll(Machine *m, const Usart *usart)
{
    m->idle_polls += !usart->received_count && !usart->arrives_at && !usart->sent_at;
}

bool usart_has_framing_error(const Usart *usart)
{
    return usart->received_count && usart->received[0] & LINE_GARBLED;
}

uint8_t usart_take(Usart *usart)
{
    uint8_t byte = (uint8_t)usart->received[0];
    if (usart->received_count) {
        memmove(usart->received, usart->received + 1, 2 * sizeof *usart->received);
        usart->received_count--;
    }
    usart->overflow = false;
    return byte;
}

void usart_transmit(Machine *m, Usart *usart, uint8_t byte, bool enabled)
{
    if (!enabled) {
        violation(m, "a USART sends without TXEN, or without its TX pin as a high output");
    } else if (usart->has_waiting) {
        violation(m, "a write to USART DATA without DREIF is lost");
    } else if (usart->sent_at) {
        usart->waiting = byte;
        usart->has_waiting = true;
    } else {
        usart->sending = byte;
        usart->sent_at = (m->chip.cycle + 1) * TICKS_PER_CYCLE + byte_ticks(usart);
    }
}

void usart_enable_receiver(Usart *usart, bool on)
{
    usart->receives = on;
    if (!on) {
        usart->received_count = 0;
        usart->arrives_at = 0;
        usart->overflow = false;
    }
}

void usart_requests(const Chip *chip, Request *request)
{
    for (unsigned i = 0; i < USART_COUNT; i++) {
        const Usart *usart = &chip->usart[i];
        if (usart->received_count)
            request_interrupt(request, usart->receive_level, usart->vector);
        if (!usart->has_waiting)
            request_interrupt(request, usart->empty_level, usart->vector + 1);
        if (usart->sent)
            request_interrupt(request, usart->sent_level, usart->vector + 2);
    }
}

void usart_acknowledge(Chip *chip, unsigned vector)
{
    for (unsigned i = 0; i < USART_COUNT; i++)
        if (vector == chip->usart[i].vector + 2u)
            chip->usart[i].sent = false;
}

bool usart_is_busy(const Chip *chip)
{
    for (unsigned i = 0; i < USART_COUNT; i++)
        if (chip->usart[i].arrives_at || chip->usart[i].sent_at)
            return true;
    return false;
}

bool usart_is_listening(const Machine *m)
{
    for (unsigned i = 0; i < USART_COUNT; i++)
        if (listens(m, i))
            return true;
    return false;
}
