/* A pulse meter that signs its readings, for the XMEGA-A1 Xplained.
 *
 * It counts the closings of a contact between PD0 and ground. To each 16-byte challenge on USARTC0
 * it answers with a report and the report's signature. The challenge keeps an old report from
 * being passed off as new. Counting goes on during signing, in a 1 kHz interrupt. */
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <string.h>
#include <util/atomic.h>

#include "mqavr.h"
#include "secret_key.h"

#define CPU_HZ 32000000UL
#define CHALLENGE_TIMEOUT_MS 100

typedef struct {
    uint32_t milliseconds;
    uint32_t pulses;
} reading;

typedef struct {
    uint8_t challenge[16];
    reading measured;
} report;

static volatile reading meter;

ISR(TCC0_OVF_vect)
{
    static uint8_t history = 0xFF;

    /* A pulse is two closed samples after two open ones. */
    history = history << 1 | (PORTD.IN & PIN0_bm);
    if ((history & 0x0F) == 0x0C) {
        meter.pulses++;
    }
    meter.milliseconds++;
}

static reading read_meter(void)
{
    reading now;

    ATOMIC_BLOCK(ATOMIC_RESTORESTATE)
    {
        now = meter;
    }
    return now;
}

static void start_hardware(void)
{
    OSC.CTRL |= OSC_RC32MEN_bm;
    while (!(OSC.STATUS & OSC_RC32MRDY_bm)) {
    }
    _PROTECTED_WRITE(CLK.CTRL, CLK_SCLKSEL_RC32M_gc);

    PORTC.OUTSET = PIN3_bm;
    PORTC.DIRSET = PIN3_bm;
    USARTC0.BAUDCTRLB = 0xD0; /* 115200 baud */
    USARTC0.BAUDCTRLA = 0x83;
    USARTC0.CTRLC = USART_CHSIZE_8BIT_gc;
    USARTC0.CTRLB = USART_RXEN_bm | USART_TXEN_bm;

    PORTD.PIN0CTRL = PORT_OPC_PULLUP_gc;
    TCC0.PER = CPU_HZ / 1000 - 1;
    TCC0.INTCTRLA = TC_OVFINTLVL_LO_gc;
    TCC0.CTRLA = TC_CLKSEL_DIV1_gc;
    PMIC.CTRL = PMIC_LOLVLEN_bm;
    sei();
}

/* A pause starts the challenge afresh, so that a stray byte spoils only one. */
static void receive_challenge(report *answer)
{
    uint32_t last_byte_at = 0;

    for (uint8_t received = 0; received < sizeof answer->challenge; received++) {
        while (!(USARTC0.STATUS & USART_RXCIF_bm)) {
        }
        uint32_t now = read_meter().milliseconds;

        if (now - last_byte_at > CHALLENGE_TIMEOUT_MS) {
            received = 0;
        }
        last_byte_at = now;
        answer->challenge[received] = USARTC0.DATA;
    }
}

static void send(const void *data, size_t length)
{
    for (const uint8_t *byte = data; length > 0; length--) {
        while (!(USARTC0.STATUS & USART_DREIF_bm)) {
        }
        USARTC0.DATA = *byte++;
    }
}

/* A salt may be predictable, but should never repeat. These two numbers together do not, as long
 * as the EEPROM is not erased. */
typedef struct {
    uint32_t start;
    uint32_t signature;
} salt_counts;

/* The request stands for as long as the EEPROM is ready. */
ISR(NVM_EE_vect)
{
    NVM.INTCTRL = 0;
}

/* The ATxmega128A1 can crash unless it sleeps through an EEPROM write, which avr-libc does not do.
 * No other interrupt may be on. */
static void write_eeprom(uint8_t address, uint32_t value)
{
    NVM.CMD = NVM_CMD_LOAD_EEPROM_BUFFER_gc;
    NVM.ADDR1 = NVM.ADDR2 = 0;
    for (uint8_t i = 0; i < sizeof value; i++, value >>= 8) {
        NVM.ADDR0 = address + i;
        NVM.DATA0 = (uint8_t)value;
    }
    NVM.CMD = NVM_CMD_ERASE_WRITE_EEPROM_PAGE_gc;
    PMIC.CTRL = PMIC_HILVLEN_bm;
    sleep_enable();
    _PROTECTED_WRITE(NVM.CTRLA, NVM_CMDEX_bm);
    NVM.INTCTRL = NVM_EELVL_HI_gc;
    sei();
    sleep_cpu();
    cli();
    NVM.CMD = NVM_CMD_NO_OPERATION_gc;
}

/* Counts this start in EEPROM. The count is inverted, so that a blank EEPROM holds 0. It goes over
 * the older of two copies, so a power cut now cannot bring back one that was used. */
static uint32_t count_start(void)
{
    uint32_t first = ~eeprom_read_dword((const uint32_t *)0);
    uint32_t second = ~eeprom_read_dword((const uint32_t *)EEPROM_PAGE_SIZE);
    uint32_t start = (first > second ? first : second) + 1;

    write_eeprom(second < first ? EEPROM_PAGE_SIZE : 0, ~start);
    return start;
}

static bool next_salt(void *context, uint8_t *salt, uint8_t length)
{
    salt_counts *counts = context;

    counts->signature++;
    memset(salt, 0, length);
    memcpy(salt, counts, sizeof *counts);
    return true;
}

int main(void)
{
    static mqavr_sign_workspace workspace;
    static uint8_t signature[MQAVR_SIGNATURE_BYTES];
    mqavr_secret_key key;
    mqavr_message message;
    report answer;
    salt_counts counts = {.start = count_start()};

    start_hardware();
    for (;;) {
        receive_challenge(&answer);
        answer.measured = read_meter();

        mqavr_init(&message);
        mqavr_update(&message, (const uint8_t *)&answer, sizeof answer);
        load_secret_key(&key);
        mqavr_status status =
            mqavr_sign_final(signature, &message, &key, next_salt, &counts, &workspace);
        mqavr_wipe(&key, sizeof key);

        if (status == MQAVR_OK) {
            send(&answer, sizeof answer);
            send(signature, sizeof signature);
        }
    }
}
