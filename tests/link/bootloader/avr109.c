/* The part of Atmel's AVR109 protocol that avrdude uses. It stays active after every reset, as a
 * board's bootloader does while its button is held, and starts the application on 'E'. */
#include <avr/interrupt.h>
#include <avr/io.h>

#include "hal/eeprom.h"
#include "hal/flash.h"

#define DONE '\r'
#define ESCAPE 0x1B

static uint32_t address; /* in words for flash, in bytes for EEPROM */
static bool hides_eeprom = HIDES_EEPROM; /* until a chip erase, as xboot can */
static uint8_t block[FLASH_PAGE_BYTES];

ISR(USARTC0_RXC_vect)
{
    USARTC0.CTRLA = 0;
}

static uint8_t get(void)
{
    cli();
    while (!(USARTC0.STATUS & USART_RXCIF_bm)) {
        USARTC0.CTRLA = USART_RXCINTLVL_LO_gc;
        __asm__ volatile("sei\n\tsleep\n\tcli");
    }
    return USARTC0.DATA;
}

static uint32_t get_number(uint8_t bytes)
{
    uint32_t number = 0;
    while (bytes-- > 0)
        number = number << 8 | get();
    return number;
}

static void put(uint8_t byte)
{
    while (!(USARTC0.STATUS & USART_DREIF_bm)) {
    }
    USARTC0.DATA = byte;
}

static void write_eeprom_byte(uint16_t at, uint8_t byte)
{
    uint8_t page[EEPROM_PAGE_BYTES];
    const uint8_t *stored = eeprom_page(at / EEPROM_PAGE_BYTES);

    if (stored[at % EEPROM_PAGE_BYTES] == byte)
        return;
    for (uint8_t i = 0; i < EEPROM_PAGE_BYTES; i++)
        page[i] = stored[i];
    page[at % EEPROM_PAGE_BYTES] = byte;
    eeprom_write_page(at / EEPROM_PAGE_BYTES, page, sizeof page);
    cli();
}

static void write_block(void)
{
    uint16_t length = get_number(2);
    uint8_t memory = get();

    for (uint16_t i = 0; i < length; i++)
        block[i % sizeof block] = get();
    if (memory == 'E') {
        for (uint16_t i = 0; i < length; i++)
            write_eeprom_byte(address++, block[i % sizeof block]);
    } else if (length == FLASH_PAGE_BYTES && address < APP_SECTION_SIZE / 2) {
        for (uint16_t i = 0; i < length; i += 2)
            flash_load_word(i, block[i + 1] << 8 | block[i]);
        flash_write_page(address / (FLASH_PAGE_BYTES / 2));
        address += length / 2;
    } else {
        put('?');
        return;
    }
    put(DONE);
}

static void read_block(void)
{
    uint16_t length = get_number(2);
    uint8_t memory = get();

    for (uint16_t i = 0; i < length; i++) {
        uint8_t byte;
        if (memory == 'E')
            byte = hides_eeprom ? 0xFF : ((const uint8_t *)eeprom_page(0))[address + i];
        else
            flash_read(&byte, 2 * address + i, 1);
        put(byte);
    }
    address += memory == 'E' ? length : length / 2;
}

static void put_text(const char *text)
{
    while (*text != '\0')
        put(*text++);
}

static void start_application(void)
{
    USARTC0.STATUS = USART_TXCIF_bm;
    put(DONE);
    while (!(USARTC0.STATUS & USART_TXCIF_bm)) {
    }
    uint16_t first_word;
    flash_read(&first_word, 0, sizeof first_word);
    if (first_word != 0xFFFF)
        __asm__ volatile("jmp 0");
}

static void serve(uint8_t command)
{
    switch (command) {
    case ESCAPE:
        return;
    case 'S':
        return put_text("MQTESTS");
    case 'V':
        return put_text("10");
    case 'p':
        return put('S');
    case 'a':
        return put('Y');
    case 'b':
        put('Y');
        put(FLASH_PAGE_BYTES >> 8);
        return put(0);
    case 't':
        put(0x7F);
        return put(0);
    case 's':
        put(MCU.DEVID2);
        put(MCU.DEVID1 ^ WRONG_SIGNATURE);
        return put(MCU.DEVID0);
    case 'B':
        return write_block();
    case 'g':
        return read_block();
    case 'E':
        return start_application();
    case 'A':
    case 'H':
        address = get_number(command == 'A' ? 2 : 3);
        break;
    case 'T':
        get();
        break;
    case 'e':
        for (uint16_t page = 0; page < APP_SECTION_SIZE / FLASH_PAGE_BYTES; page++)
            flash_erase_page(page);
        hides_eeprom = false;
        break;
    case 'P':
    case 'L':
        break;
    default:
        return put('?');
    }
    put(DONE);
}

int main(void)
{
    _PROTECTED_WRITE(PMIC.CTRL, PMIC_IVSEL_bm | PMIC_LOLVLEN_bm);
    SLEEP.CTRL = SLEEP_SMODE_IDLE_gc | SLEEP_SEN_bm;
    eeprom_init();
    PORTC.OUTSET = PIN3_bm;
    PORTC.DIRSET = PIN3_bm;
    /* 125,000 baud at the reset clock of 2 MHz; a pseudo-terminal carries any rate. */
    USARTC0.CTRLC = USART_CHSIZE_8BIT_gc;
    USARTC0.CTRLB = USART_RXEN_bm | USART_TXEN_bm;
    for (;;)
        serve(get());
}
