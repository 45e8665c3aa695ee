/* The part of hal/board.h that is the same on every AVR. */
#include <avr/interrupt.h>
#include <avr/pgmspace.h>

#include "hal/board.h"
#include "mqavr_params.h"

void board_mask_interrupts(void)
{
    cli();
}

void board_unmask_interrupts(void)
{
    sei();
}

void board_sleep(void)
{
    /* The instruction after SEI runs before any interrupt does. */
    __asm__ volatile("sei\n\tsleep\n\tcli" ::: "memory");
}

void board_names(char names[NAMES_BYTES])
{
    static const char text[] PROGMEM = MQAVR_SET_NAME "\0" BOARD_NAME;
    _Static_assert(sizeof text <= NAMES_BYTES, "the names are too long");
    memcpy_P(names, text, sizeof text);
}
