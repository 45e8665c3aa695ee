/* How constant tables and keys are read from flash. Every file gets this with mqavr_params.h. */
#ifndef MQAVR_CONFIG_TABLES_H
#define MQAVR_CONFIG_TABLES_H

#ifndef __ASSEMBLER__
#include <avr/pgmspace.h>

/* A chip with at most 64 KB of flash has no ELPM. For those, avr-libc either lacks the far read or,
 * on an XMEGA, uses that instruction all the same. */
#ifndef __AVR_HAVE_ELPM__
#undef pgm_read_byte_far
#define pgm_read_byte_far(address) pgm_read_byte((uint16_t)(address))
#endif

/* LPM reaches only the lower 64 KB, which hold the very application that a boot loader distrusts.
 * So a library for the boot section keeps its tables in SRAM; asm/arch.inc does the same. */
#if MQAVR_BOOT_SECTION
#include <string.h>

#undef PROGMEM
#undef pgm_read_byte
#undef pgm_read_word
#undef pgm_read_dword
#define PROGMEM
#define pgm_read_byte(address) (*(const uint8_t *)(address))
#define pgm_read_word(address) (*(const mq_any_word *)(address))
#define pgm_read_dword(address) (*(const mq_any_dword *)(address))
#define memcpy_P memcpy
typedef uint16_t __attribute__((may_alias)) mq_any_word;
typedef uint32_t __attribute__((may_alias)) mq_any_dword;
#endif
#endif

#endif
