#include "hal/common/flash_writer.h"

void flash_read(void *data, uint32_t address, uint8_t length)
{
#if FLASH_BYTES > 0x10000
    memcpy_PF(data, address, length);
#else
    memcpy_P(data, (const void *)(uint16_t)address, length);
#endif
#ifdef RAMPZ
    RAMPZ = 0; /* kernels expect it, and avr-libc sees to it on the ATxmega128A1 alone */
#endif
}

flash_page flash_first_free_page(void)
{
    extern const uint8_t __data_load_end[];
    return (FLASH_ADDRESS_OF(__data_load_end) + FLASH_PAGE_BYTES - 1) / FLASH_PAGE_BYTES;
}
