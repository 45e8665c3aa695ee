/* The EEPROM: read through its mapping, written a page at a time. */
#ifndef DRIVERS_EEPROM_H
#define DRIVERS_EEPROM_H

#include <stdint.h>

#define EEPROM_BYTES 2048
#define EEPROM_PAGE_BYTES 32

void eeprom_init(void);
const void *eeprom_page(uint8_t page);

/* Replaces a page with `length` bytes and 0xFF after them. A power cut tears this page only. */
void eeprom_write_page(uint8_t page, const void *data, uint8_t length);

#endif
