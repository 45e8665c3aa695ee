#include "hal/flash.h"

#include <string.h>

#include "hal/common/flash_writer.h"

/* The first 512 bytes become the boot section, whose code may write the rest. `mqavr flash` sets
 * this fuse alone; the others are here as the factory sets them, for tools that read the ELF file. */
static const uint8_t fuses[] __attribute__((section(".fuse"), used)) = {0, 0, 0, 0, 0, 0xC0, 0, 0, 1};

/* The chip has no page buffer. This one holds each word inverted, so that zeroes are blank. */
static uint16_t inverted[FLASH_PAGE_BYTES / 2];

bool flash_is_writable(void)
{
    return FUSE_BOOTSIZE == 1;
}

void flash_erase_page(flash_page page)
{
    flash_spm(flash_page_address(page), 0, NVMCTRL_CMD_FLPER_gc);
}

void flash_clear_buffer(void)
{
    memset(inverted, 0, sizeof inverted);
}

void flash_load_word(uint16_t offset, uint16_t word)
{
    inverted[offset / 2] = ~word;
}

/* slots.c has erased the page, and a second erase would halve the life of the flash. */
void flash_write_page(flash_page page)
{
    for (uint16_t i = 0; i < FLASH_PAGE_BYTES / 2; i++)
        flash_spm(flash_page_address(page) + 2 * i, ~inverted[i], NVMCTRL_CMD_FLWR_gc);
    flash_clear_buffer();
}
