#include <avr/eeprom.h>
#include <string.h>

#include "hal/common/eeprom_bytewise.h"

static uint8_t run[EEPROM_RUN_BYTES], single[EEPROM_PAGE_START_BYTES];
static uint8_t run_is_copied;

void eeprom_init(void)
{
}

const void *eeprom_page(uint8_t page)
{
    if (page * EEPROM_PAGE_BYTES >= EEPROM_RUN_BYTES) {
        eeprom_read_block(single, (const void *)(page * EEPROM_PAGE_BYTES), sizeof single);
        return single;
    }
    if (!run_is_copied)
        eeprom_read_block(run, (const void *)0, sizeof run);
    run_is_copied = 1;
    return run + page * EEPROM_PAGE_BYTES;
}

uint8_t eeprom_byte(uint16_t address)
{
    return eeprom_read_byte((const uint8_t *)address);
}

void eeprom_forget(void)
{
    memset(run, 0, sizeof run);
    run_is_copied = 0;
    EEDR = 0;
}

static void write_byte(uint16_t address, uint8_t byte)
{
    eeprom_write_byte((uint8_t *)address, byte);
}

void eeprom_write_page(uint8_t page, const void *data, uint8_t length)
{
    write_page_bytewise(page, data, length);
    /* The copy must show what the chip holds now. Reading waits for the last write. */
    run_is_copied = 0;
    eeprom_page(0);
}
