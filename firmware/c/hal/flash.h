/* The application section of flash, in pages 0 to 255. */
#ifndef DRIVERS_FLASH_H
#define DRIVERS_FLASH_H

#define FLASH_PAGE_BYTES 512
#define FLASH_WRITER_MARK 0x3153514D

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t flash_page_address(uint8_t page)
{
    return (uint32_t)page * FLASH_PAGE_BYTES;
}

void flash_read(void *data, uint32_t address, uint8_t length);

/* The first page that holds no code. */
uint8_t flash_first_free_page(void);

/* Only code in the boot section can write flash, and a bootloader cannot put ours there. */
bool flash_is_writable(void);

void flash_erase_page(uint8_t page);

/* Words collect in the chip's page buffer, each loaded at most once, until the page is written. */
void flash_clear_buffer(void);
void flash_load_word(uint16_t offset, uint16_t word);
void flash_write_page(uint8_t page);

#endif
#endif
