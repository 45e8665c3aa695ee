/* The memory that a set may count on. The host passes these from its table of chips; under make
 * alone they come from the compiler's own header for the chip. */
#ifndef MQAVR_CONFIG_CHIP_H
#define MQAVR_CONFIG_CHIP_H

/* The Arduino Mega's bootloader never erases the 8 KB below itself, so no key goes there. */
#ifdef __AVR_ATmega2560__
#define MQAVR_UNERASED_BYTES 8192L
#else
#define MQAVR_UNERASED_BYTES 0
#endif

#ifndef MQAVR_SRAM_BYTES
#include <avr/io.h>

#define MQAVR_SRAM_BYTES (RAMEND + 1L - RAMSTART)

/* The flash below the boot section, which on an ATmega is the largest that its fuses allow. */
#if defined APP_SECTION_SIZE
#define MQAVR_APPLICATION_BYTES (APP_SECTION_SIZE + 0L)
#elif defined __AVR_XMEGA__
#define MQAVR_APPLICATION_BYTES (FLASHEND + 1L)
#else
#define MQAVR_APPLICATION_BYTES (FLASHEND + 1L - 32L * SPM_PAGESIZE)
#endif
#ifdef PROGMEM_PAGE_SIZE
#define MQAVR_PAGE_BYTES PROGMEM_PAGE_SIZE
#else
#define MQAVR_PAGE_BYTES SPM_PAGESIZE
#endif

/* Code gets 24 KB, or half of that where the RAM is too small for the serial application. */
#define MQAVR_KEY_FLASH_BYTES \
    (MQAVR_APPLICATION_BYTES - MQAVR_UNERASED_BYTES - (MQAVR_SRAM_BYTES > 2048 ? 24 : 12) * 1024L)
#endif

#endif
