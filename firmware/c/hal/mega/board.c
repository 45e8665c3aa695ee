#include "hal/board.h"

#include <avr/boot.h>

#include "hal/family.h"

void board_init(void)
{
    /* Full speed, whatever the fuse CKDIV8 says. */
    CLKPR = 1 << CLKPCE;
    CLKPR = 0;
#ifdef BOARD_LED_PORT
    PASTE(DDR, BOARD_LED_PORT, ) |= 1 << BOARD_LED_PIN;
#endif
    SMCR = 1 << SE;
}

/* An Arduino's LED is lit by a high pin. */
void board_led(bool lit)
{
#ifdef BOARD_LED_PORT
    if (lit)
        PASTE(PORT, BOARD_LED_PORT, ) |= 1 << BOARD_LED_PIN;
    else
        PASTE(PORT, BOARD_LED_PORT, ) &= ~(1 << BOARD_LED_PIN);
#else
    (void)lit;
#endif
}

/* No data sheet of these chips promises a serial number, but these bytes of the signature row
 * differ from chip to chip in practice. */
void board_serial_number(uint8_t serial[SERIAL_NUMBER_BYTES])
{
    uint8_t status = SREG;

    board_mask_interrupts(); /* the LPM must follow its command at once */
    for (uint8_t i = 0; i < SERIAL_NUMBER_BYTES; i++)
        serial[i] = boot_signature_byte_get(0x0E + i);
    SREG = status;
}
