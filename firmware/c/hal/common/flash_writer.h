/* Each family's flash_spm.S: the only code that can write flash. */
#ifndef HAL_COMMON_FLASH_WRITER_H
#define HAL_COMMON_FLASH_WRITER_H

#include <avr/pgmspace.h>

#include "hal/flash.h"

#if FLASH_BYTES > 0x10000
#define FLASH_ADDRESS_OF(symbol) pgm_get_far_address(symbol)
#else
#define FLASH_ADDRESS_OF(symbol) ((uint32_t)(uint16_t)(symbol))
#endif

void flash_spm(uint32_t address, uint16_t word, uint8_t command);
/* The same place as data, and so with a byte address. */
extern const uint8_t flash_writer_code[];

/* A bootloader cannot write the boot section, so the writer may be missing. It is known by its
 * first two instructions: in r19, SREG and cli. */
static inline bool flash_writer_is_present(void)
{
    uint32_t start;

    flash_read(&start, FLASH_ADDRESS_OF(flash_writer_code), sizeof start);
    return start == 0x94F8B73F;
}

#endif
