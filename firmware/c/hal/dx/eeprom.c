#include "hal/common/eeprom_bytewise.h"
#include "hal/dx/nvm.h"

void eeprom_init(void)
{
}

const void *eeprom_page(uint8_t page)
{
    return (const void *)(MAPPED_EEPROM_START + page * EEPROM_PAGE_BYTES);
}

uint8_t eeprom_byte(uint16_t address)
{
    return *(volatile uint8_t *)(MAPPED_EEPROM_START + address);
}

static void write_byte(uint16_t address, uint8_t byte)
{
    nvm_select(NVMCTRL_CMD_EEERWR_gc);
    *(volatile uint8_t *)(MAPPED_EEPROM_START + address) = byte;
    /* Reading it back stops the CPU until it is written. */
    (void)*(volatile uint8_t *)(MAPPED_EEPROM_START + address);
    nvm_finish();
}

void eeprom_write_page(uint8_t page, const void *data, uint8_t length)
{
    write_page_bytewise(page, data, length);
}
