/* An application that can be updated: it confirms itself, says its version on the serial port, and
 * enters the loader when `mqavr update` knocks. For the XMEGA-A1 Xplained; see docs/updates.md. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdlib.h>

#include "mqavr_loader.h"

static void start_clock(void)
{
    const uint8_t ready = OSC_RC32MRDY_bm | OSC_RC32KRDY_bm;

    OSC.CTRL = OSC_RC2MEN_bm | OSC_RC32MEN_bm | OSC_RC32KEN_bm;
    while ((OSC.STATUS & ready) != ready) {
    }
    DFLLRC2M.CTRL = DFLL_ENABLE_bm;
    DFLLRC32M.CTRL = DFLL_ENABLE_bm;
    _PROTECTED_WRITE(CLK.CTRL, CLK_SCLKSEL_RC32M_gc);
}

static void start_serial_port(void)
{
    PORTC.OUTSET = PIN3_bm;
    PORTC.DIRSET = PIN3_bm;
    USARTC0.BAUDCTRLB = 0xD0; /* 115,200 baud at 32 MHz */
    USARTC0.BAUDCTRLA = 0x83;
    USARTC0.CTRLC = USART_CHSIZE_8BIT_gc;
    USARTC0.CTRLA = USART_RXCINTLVL_LO_gc;
    USARTC0.CTRLB = USART_RXEN_bm | USART_TXEN_bm;
    PMIC.CTRL = PMIC_LOLVLEN_bm;
}

static void print(const char *text)
{
    for (; *text; text++) {
        while (!(USARTC0.STATUS & USART_DREIF_bm)) {
        }
        USARTC0.DATA = *text;
    }
}

ISR(USARTC0_RXC_vect)
{
    static uint8_t matched;

    if (mqavr_hears_knock(&matched, USARTC0.DATA))
        mqavr_enter_loader();
}

int main(void)
{
    char digits[11];

    start_clock();
    start_serial_port();
    /* A real application first makes sure that it works, and can take the next update. */
    uint32_t version = mqavr_confirm();

    print("version ");
    print(ultoa(version, digits, 10));
    print("\r\n");
    sei();
    for (;;)
        sleep_mode();
}
