#include "hal/flash.h"

#include <avr/io.h>
#include <avr/pgmspace.h>

void flash_spm(uint32_t address, uint16_t word, uint8_t command);
extern const uint8_t flash_writer_mark[], __data_load_end[];

void flash_read(void *data, uint32_t address, uint8_t length)
{
    memcpy_PF(data, address, length);
}

uint8_t flash_first_free_page(void)
{
    return (pgm_get_far_address(__data_load_end) + FLASH_PAGE_BYTES - 1) / FLASH_PAGE_BYTES;
}

bool flash_is_writable(void)
{
    uint32_t mark;
    flash_read(&mark, pgm_get_far_address(flash_writer_mark), sizeof mark);
    return mark == FLASH_WRITER_MARK;
}

void flash_erase_page(uint8_t page)
{
    flash_spm(flash_page_address(page), 0, NVM_CMD_ERASE_APP_PAGE_gc);
}

void flash_clear_buffer(void)
{
    NVM.CMD = NVM_CMD_ERASE_FLASH_BUFFER_gc;
    _PROTECTED_WRITE(NVM.CTRLA, NVM_CMDEX_bm);
    while (NVM.STATUS & NVM_NVMBUSY_bm) {
    }
    NVM.CMD = NVM_CMD_NO_OPERATION_gc;
}

void flash_load_word(uint16_t offset, uint16_t word)
{
    flash_spm(offset, word, NVM_CMD_LOAD_FLASH_BUFFER_gc);
}

void flash_write_page(uint8_t page)
{
    flash_spm(flash_page_address(page), 0, NVM_CMD_ERASE_WRITE_APP_PAGE_gc);
}
