/* The part of the STK500v2 protocol that avrdude's `wiring` uses, for an ATmega2560. It has the
 * faults of the Arduino Mega's stock bootloader: the n-th page that it gets erases page n, wherever
 * it is written; the last 8 KB are never erased; the EEPROM is read at twice the address; and there
 * is no chip erase. Unlike that one it waits without a time limit. */
#include <avr/boot.h>
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <string.h>

enum { START = 0x1B, TOKEN = 0x0E, OK = 0x00, FAILED = 0xC0 };
enum { SIGN_ON = 1, SET_PARAMETER, GET_PARAMETER, LOAD_ADDRESS = 6, ENTER = 0x10, LEAVE };
enum { WRITE_FLASH = 0x13, READ_FLASH, WRITE_EEPROM, READ_EEPROM, READ_SIGNATURE = 0x1B };
enum { SPI_MULTI = 0x1D };

static const uint8_t signature[] = {SIGNATURE_0, SIGNATURE_1, SIGNATURE_2};
static uint8_t body[16 + SPM_PAGESIZE], checksum;
static uint32_t address, next_to_erase;

ISR(USART0_RX_vect)
{
    UCSR0B &= ~(1 << RXCIE0);
}

static uint8_t get(void)
{
    while (!(UCSR0A & 1 << RXC0)) {
        UCSR0B |= 1 << RXCIE0;
        __asm__ volatile("sei\n\tsleep\n\tcli");
    }
    return UDR0;
}

static void put(uint8_t byte)
{
    while (!(UCSR0A & 1 << UDRE0)) {
    }
    UDR0 = byte;
    UCSR0A = 1 << U2X0 | 1 << TXC0;
    checksum ^= byte;
}

static void write_flash(uint16_t length)
{
    if (next_to_erase < 0x3C000)
        boot_page_erase_safe(next_to_erase);
    next_to_erase += SPM_PAGESIZE;
    for (uint16_t i = 0; i < length; i += 2)
        boot_page_fill_safe(address + i, body[11 + i] << 8 | body[10 + i]);
    boot_page_write_safe(address);
    boot_rww_enable_safe();
    address += length;
}

/* Puts the answer behind the command and its status, and returns the whole length. */
static uint16_t serve(void)
{
    uint16_t length = body[1] << 8 | body[2];

    body[1] = OK;
    switch (body[0]) {
    case SIGN_ON:
        memcpy(body + 2, "\010AVRISP_2", 9);
        return 11;
    case GET_PARAMETER:
        body[2] = 2;
        return 3;
    case READ_SIGNATURE:
        body[2] = signature[body[4] % 3];
        body[3] = OK;
        return 4;
    case SPI_MULTI:
        body[5] = body[4] == 0x30 ? signature[body[6] % 3] : 0;
        body[6] = OK;
        return 7;
    case LOAD_ADDRESS:
        address = 2 * ((uint32_t)body[2] << 16 | (uint16_t)body[3] << 8 | body[4]);
        return 2;
    case WRITE_FLASH:
        write_flash(length);
        return 2;
    case WRITE_EEPROM:
        eeprom_update_block(body + 10, (void *)(uint16_t)(address / 2), length);
        address += 2 * length;
        return 2;
    case READ_FLASH:
    case READ_EEPROM:
        for (uint16_t i = 0; i < length; i++, address++)
            body[2 + i] = body[0] == READ_FLASH ? pgm_read_byte_far(address)
                                                : eeprom_read_byte((uint8_t *)(uint16_t)(address & E2END));
        body[2 + length] = OK;
        return length + 3;
    case SET_PARAMETER:
    case ENTER:
    case LEAVE:
        return 2;
    default:
        body[1] = FAILED;
        return 2;
    }
}

static void move_vectors(uint8_t select)
{
    MCUCR = 1 << IVCE;
    MCUCR = select;
}

int main(void)
{
    move_vectors(1 << IVSEL);
    SMCR = 1 << SE;
    UCSR0A = 1 << U2X0;
    UBRR0 = 16;
    UCSR0B = 1 << RXEN0 | 1 << TXEN0;
    do {
        while (get() != START) {
        }
        uint8_t sequence = get();
        uint16_t length = get() << 8;
        length |= get();
        get();
        for (uint16_t i = 0; i <= length; i++) /* the checksum too: a terminal loses nothing */
            body[i % sizeof body] = get();
        length = serve();
        checksum = 0;
        const uint8_t head[] = {START, sequence, length >> 8, length, TOKEN};
        for (uint8_t i = 0; i < sizeof head; i++)
            put(head[i]);
        for (uint16_t i = 0; i < length; i++)
            put(body[i]);
        put(checksum);
    } while (body[0] != LEAVE || pgm_read_word_far(0) == 0xFFFF);
    while (!(UCSR0A & 1 << TXC0)) {
    }
    eeprom_busy_wait();
    move_vectors(0);
    __asm__ volatile("jmp 0");
}
