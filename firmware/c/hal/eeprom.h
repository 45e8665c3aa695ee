/* The EEPROM, in pages of 32 bytes on every chip. */
#ifndef HAL_EEPROM_H
#define HAL_EEPROM_H

#include <stdint.h>

#include "hal/family.h"

#ifdef FAMILY_NONE
#define EEPROM_BYTES 2048
#elif defined FAMILY_MEGA
#define EEPROM_BYTES (E2END + 1)
#else
#define EEPROM_BYTES EEPROM_SIZE
#endif
#define EEPROM_PAGE_BYTES 32

/* These first pages can be read as one run, and at the same time. */
#define EEPROM_RUN_PAGES 6

void eeprom_init(void);

/* Where a page can be read. An ATmega does not map its EEPROM, so this is a copy there: it lasts
 * until eeprom_forget, and for a page behind the run only until the next call. */
const void *eeprom_page(uint8_t page);

/* Wipes the copies. scrub_stack calls it. */
void eeprom_forget(void);

/* Replaces a page with `length` bytes and 0xFF after them. A power cut tears this page only. */
void eeprom_write_page(uint8_t page, const void *data, uint8_t length);

#endif
