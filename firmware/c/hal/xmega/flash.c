#include "hal/flash.h"

#include <avr/io.h>

#include "hal/common/flash_writer.h"

bool flash_is_writable(void)
{
    return flash_writer_is_present();
}

void flash_erase_page(flash_page page)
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

void flash_write_page(flash_page page)
{
    flash_spm(flash_page_address(page), 0, NVM_CMD_ERASE_WRITE_APP_PAGE_gc);
}
