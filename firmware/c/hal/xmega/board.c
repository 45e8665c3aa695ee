#include "hal/board.h"

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>

#include "mqavr_params.h"

#define LED_MASK (1 << BOARD_LED_PIN)

static void clock_init(void)
{
    const uint8_t ready = OSC_RC32MRDY_bm | OSC_RC32KRDY_bm;

    /* On the A1 neither DFLL works unless both run, so the 2 MHz oscillator stays on. */
    OSC.CTRL = OSC_RC2MEN_bm | OSC_RC32MEN_bm | OSC_RC32KEN_bm;
    while ((OSC.STATUS & ready) != ready) {
    }
    DFLLRC2M.CTRL = DFLL_ENABLE_bm;
    DFLLRC32M.CTRL = DFLL_ENABLE_bm;
    _PROTECTED_WRITE(CLK.CTRL, CLK_SCLKSEL_RC32M_gc);
}

void board_init(void)
{
    /* A bootloader may have left the vectors in the boot section. */
    _PROTECTED_WRITE(PMIC.CTRL, PMIC_LOLVLEN_bm);
    clock_init();
    board_led(false);
    BOARD_LED_PORT.DIRSET = LED_MASK;
    SLEEP.CTRL = SLEEP_SMODE_IDLE_gc | SLEEP_SEN_bm;
}

void board_led(bool lit)
{
    if (lit)
        BOARD_LED_PORT.OUTCLR = LED_MASK;
    else
        BOARD_LED_PORT.OUTSET = LED_MASK;
}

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

void board_serial_number(uint8_t serial[SERIAL_NUMBER_BYTES])
{
    NVM.CMD = NVM_CMD_READ_CALIB_ROW_gc;
    for (uint8_t address = 0x08; address <= 0x15; address++) {
        bool reserved = address == 0x0E || address == 0x0F || address == 0x11;
        if (!reserved)
            *serial++ = pgm_read_byte((uint16_t)address);
    }
    NVM.CMD = NVM_CMD_NO_OPERATION_gc;
}

void board_names(char names[NAMES_BYTES])
{
    static const char text[] PROGMEM = MQAVR_SET_NAME "\0" BOARD_NAME;
    _Static_assert(sizeof text <= NAMES_BYTES, "the names are too long");
    memcpy_P(names, text, sizeof text);
}
