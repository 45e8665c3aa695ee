/* eeprom_write_page for chips that write their EEPROM a byte at a time. The file that includes
 * this defines write_byte. */
#include "hal/eeprom.h"

static void write_byte(uint16_t address, uint8_t byte);

/* Each byte takes milliseconds, so blank bytes behind the data are left alone. A wipe, whose
 * length is 0, writes all of them: its time must not show which bytes of a secret were 0xFF. */
static void write_page_bytewise(uint8_t page, const uint8_t *data, uint8_t length)
{
    uint16_t address = page * EEPROM_PAGE_BYTES;

    for (uint8_t i = 0; i < EEPROM_PAGE_BYTES; i++, address++) {
        if (i < length || length == 0 || eeprom_byte(address) != 0xFF)
            write_byte(address, i < length ? data[i] : 0xFF);
    }
}
