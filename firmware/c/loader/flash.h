/* Reading and writing flash, and the tags that authenticate it (flash.S, tags.S). */
#ifndef LOADER_FLASH_H
#define LOADER_FLASH_H

#include <stdbool.h>
#include <stdint.h>

#include "loader/layout.h"

/* Copies `count` bytes, at least one, from the start of a page. */
void read_page(void *bytes, uint16_t page, uint16_t count);

/* Erases the page and writes `count` bytes, an even number, to its start. */
void write_page(const void *bytes, uint16_t page, uint16_t count);

bool page_is_blank(uint16_t page);

/* Does nothing to a blank page. */
void erase_page(uint16_t page);

/* Waits until no flash or EEPROM write is under way, and lets ELPM read flash. */
void wait_for_controller(void);

/* Turns SPM off until the next reset. */
void lock_flash(void);

void read_first_key_hash(uint8_t hash[HASH_BYTES]);

/* XORs the tag of a page into `sum`. The tag covers the page's bytes, and its distance from
 * `first_page`, so an application keeps the sum of its tags when it moves. */
void add_page_tag(uint8_t sum[TAG_BYTES], uint16_t page, uint16_t first_page);

/* XORs the tag of RECORD_BYTES in SRAM into `sum`. */
void add_record_tag(uint8_t sum[TAG_BYTES], const void *record);

#endif
