#include "loader/line.h"

#include <avr/io.h>
#include <stddef.h>

#include "hal/xmega/usart.h"

#define HEAD_BYTES 2
#define CRC_BYTES 4
/* What crc_add makes of any bytes followed by their own CRC-32. */
#define CRC_RESIDUE 0xDEBB20E3UL

/* A tick takes 4 ms, which is half the watchdog's shortest period. */
#define TICK_COUNTS (CPU_HZ / 1024 / 250)
#define SILENT_TICKS (30 * 250)

bool sleep_until_event(void);

static uint16_t silent_ticks;

uint32_t crc_add(uint32_t crc, uint8_t byte)
{
    crc ^= byte;
    for (uint8_t bit = 0; bit < 8; bit++) {
        bool carry = crc & 1;

        crc >>= 1;
        if (carry)
            crc ^= 0xEDB88320;
    }
    return crc;
}

void line_open(void)
{
    /* The DFLLs tune the clock for the SERIAL. On the A1 neither works unless both run. */
    OSC.CTRL = OSC_RC2MEN_bm | OSC_RC32MEN_bm | OSC_RC32KEN_bm;
    while (!(OSC.STATUS & OSC_RC32KRDY_bm)) {
    }
#ifdef DFLLRC2M
    DFLLRC2M.CTRL = DFLL_ENABLE_bm;
#endif
    DFLLRC32M.CTRL = DFLL_ENABLE_bm;

    usart_set_rate(USART_RATE(BOARD_BAUD));
    usart_enable();

    TCC0.PER = TICK_COUNTS - 1;
    TCC0.INTCTRLA = TC_OVFINTLVL_LO_gc;
    TCC0.CTRLA = TC_CLKSEL_DIV1024_gc;
    SLEEP.CTRL = SLEEP_SMODE_IDLE_gc | SLEEP_SEN_bm;
    _PROTECTED_WRITE(PMIC.CTRL, PMIC_IVSEL_bm | PMIC_LOLVLEN_bm);
}

/* The next byte, or -1 when the time is up. */
static int16_t get(void)
{
    do {
        __asm__ volatile("wdr");
        if (SERIAL.STATUS & USART_RXCIF_bm)
            return SERIAL.DATA;
        silent_ticks += sleep_until_event();
    } while (silent_ticks < SILENT_TICKS);
    silent_ticks = 0;
    return -1;
}

/* Undoes COBS as the bytes arrive. No run in a request is long enough to lack its zero. */
line_event line_receive(frame *received)
{
    uint8_t *bytes = (uint8_t *)received + offsetof(frame, sequence);
    uint8_t count = 0, to_zero = 0;
    uint32_t crc = CRC_START;
    bool too_long = false;

    for (int16_t byte; (byte = get()) != 0 || to_zero == 0;) {
        if (byte < 0)
            return LINE_SILENT;
        if (to_zero == 0) {
            to_zero = byte;
            continue;
        }
        if (--to_zero == 0) {
            to_zero = byte;
            byte = 0;
        }
        crc = crc_add(crc, byte);
        if (count < HEAD_BYTES + PAYLOAD_BYTES + CRC_BYTES)
            bytes[count++] = byte;
        else
            too_long = true;
    }
    if (too_long || to_zero != 1 || count < HEAD_BYTES + CRC_BYTES || crc != CRC_RESIDUE)
        return LINE_DAMAGED;
    received->length = count - HEAD_BYTES - CRC_BYTES;
    silent_ticks = 0;
    return LINE_FRAME;
}

static void put(uint8_t byte)
{
    while (!(SERIAL.STATUS & USART_DREIF_bm))
        __asm__ volatile("wdr");
    SERIAL.DATA = byte;
    usart_clear_done();
}

void line_send(frame *reply)
{
    uint8_t *bytes = (uint8_t *)reply + offsetof(frame, sequence);
    uint8_t end = HEAD_BYTES + reply->length;
    uint32_t crc = CRC_START;

    for (uint8_t i = 0; i < end; i++)
        crc = crc_add(crc, bytes[i]);
    for (uint8_t i = 0; i < CRC_BYTES; i++, crc >>= 8)
        bytes[end++] = ~crc;

    /* What has come during the work is the start of a repeat, with the rest lost. */
    while (SERIAL.STATUS & USART_RXCIF_bm)
        (void)SERIAL.DATA;
    put(0);
    for (uint8_t start = 0; start <= end; start++) {
        uint8_t stop = start;

        while (stop < end && bytes[stop] != 0)
            stop++;
        put(stop - start + 1);
        while (start < stop)
            put(bytes[start++]);
    }
    put(0);
}

void line_drain(void)
{
    while (!USART_IS_DONE)
        __asm__ volatile("wdr");
}
