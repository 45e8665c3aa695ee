/* What an application needs to work with the loader of `mqavr loader`. Nothing has to be linked. */
#ifndef MQAVR_LOADER_H
#define MQAVR_LOADER_H

#include <avr/io.h>

#define MQAVR_CONFIRM_ENTRY (BOOT_SECTION_START + 8)
/* SRAM survives a reset, so four bytes at its start can carry a request to the loader. */
#define MQAVR_REQUEST_ADDRESS INTERNAL_SRAM_START
#define MQAVR_REQUEST 0x6B3DA9C5

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stdint.h>

/* Ends this application's trial, and returns its version. Call it at every start, once the
 * application is known to work: without it, the next reset brings the old application back.
 *
 * Interrupts are off meanwhile: for up to 30,000 cycles, and in a trial for 12 ms more. The call
 * takes up to 200 bytes of stack, and resets the AES unit. Afterwards nothing can write flash until
 * the next reset. */
static inline uint32_t mqavr_confirm(void)
{
    register uint32_t version __asm__("r22");

    __asm__ volatile("call %1"
                     : "=r"(version)
                     : "n"((uint32_t)MQAVR_CONFIRM_ENTRY)
                     : "r18", "r19", "r20", "r21", "r26", "r27", "r30", "r31", "memory");
    return version;
}

/* Resets into the loader. That starts the application again after 30 s without a word from
 * `mqavr update`. */
static inline __attribute__((noreturn)) void mqavr_enter_loader(void)
{
    __asm__ volatile("cli" : : : "memory");
    *(volatile uint32_t *)MQAVR_REQUEST_ADDRESS = MQAVR_REQUEST;
    for (;;)
        _PROTECTED_WRITE(RST.CTRL, RST_SWRST_bm);
}

/* `mqavr update` knocks with the bytes F1 E2 D3 C4 B5 A6 97 88. Pass each received byte, and a
 * count that starts as 0; true means that a knock has just ended. */
static inline bool mqavr_hears_knock(uint8_t *matched, uint8_t byte)
{
    if (byte == (uint8_t)(0xF1 - 0x0F * *matched))
        ++*matched;
    else
        *matched = byte == 0xF1;
    if (*matched < 8)
        return false;
    *matched = 0;
    return true;
}

#endif
#endif
