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

/* What eeprom_page shows on every chip: the first bytes as one run, which holds both key records,
 * and the start of each page behind it, which holds a value of the counter. */
#define EEPROM_RUN_BYTES 164
#define EEPROM_PAGE_START_BYTES 8

void eeprom_init(void);

/* Where a page can be read. An ATmega does not map its EEPROM, so this is a copy there: it lasts
 * until eeprom_forget, and for a page behind the run only until the next call. */
const void *eeprom_page(uint8_t page);

uint8_t eeprom_byte(uint16_t address);

/* Wipes the copies. scrub_stack calls it. */
void eeprom_forget(void);

/* Replaces a page with `length` bytes and 0xFF after them. A power cut tears this page only. */
void eeprom_write_page(uint8_t page, const void *data, uint8_t length);

#endif
