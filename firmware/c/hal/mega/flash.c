#include "hal/flash.h"

#include "hal/common/flash_writer.h"

#define LOAD_BUFFER (1 << SPMEN)
#define ERASE_PAGE (1 << SPMEN | 1 << PGERS)
#define WRITE_PAGE (1 << SPMEN | 1 << PGWRT)
#define ENABLE_READING (1 << SPMEN | 1 << RWWSRE)

bool flash_is_writable(void)
{
    return flash_writer_is_present();
}

void flash_erase_page(flash_page page)
{
    flash_spm(flash_page_address(page), 0, ERASE_PAGE);
}

/* That command empties the buffer too. */
void flash_clear_buffer(void)
{
    flash_spm(0, 0, ENABLE_READING);
}

void flash_load_word(uint16_t offset, uint16_t word)
{
    flash_spm(offset, word, LOAD_BUFFER);
}

void flash_write_page(flash_page page)
{
    flash_spm(flash_page_address(page), 0, WRITE_PAGE);
}
