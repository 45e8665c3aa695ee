#include "hal/board.h"

#include <avr/io.h>
#include <avr/pgmspace.h>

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
#ifdef BOARD_LED_PORT
    board_led(false);
    BOARD_LED_PORT.DIRSET = 1 << BOARD_LED_PIN;
#endif
    SLEEP.CTRL = SLEEP_SMODE_IDLE_gc | SLEEP_SEN_bm;
}

void board_led(bool lit)
{
#ifdef BOARD_LED_PORT
    if (lit)
        BOARD_LED_PORT.OUTCLR = 1 << BOARD_LED_PIN;
    else
        BOARD_LED_PORT.OUTSET = 1 << BOARD_LED_PIN;
#else
    (void)lit;
#endif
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
