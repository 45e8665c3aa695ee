"""Small C programs that use the XMEGA's peripherals."""

from support.programs import compile_program

HELPERS = r"""
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
volatile uint8_t key[16], block[16], data[8];
volatile uint16_t number;
static inline void fast_clock(void) {
    OSC.CTRL |= OSC_RC32MEN_bm;
    while (!(OSC.STATUS & OSC_RC32MRDY_bm)) {}
    _PROTECTED_WRITE(CLK.CTRL, CLK_SCLKSEL_RC32M_gc);
}
static inline void open_uart(void) {
    PORTC.OUTSET = PORTC.DIRSET = PIN3_bm;
    PORTC.OUTSET = PIN3_bm;
    USARTC0.BAUDCTRLB = 0xD0; USARTC0.BAUDCTRLA = 0x83;
    USARTC0.CTRLB = USART_RXEN_bm | USART_TXEN_bm;
}
static inline void load_aes(void) {
    for (uint8_t i = 0; i < 16; i++) { AES.KEY = key[i]; AES.STATE = block[i]; }
}
static inline void run_aes(uint8_t mode) {
    AES.CTRL = AES_START_bm | mode;
    while (!(AES.STATUS & AES_SRIF_bm)) {}
}
static inline void eeprom_command(uint8_t command) {
    NVM.CMD = command; _PROTECTED_WRITE(NVM.CTRLA, NVM_CMDEX_bm);
}
"""


def program(body, extra="", at=0):
    flags = [f"-Wl,--section-start=.text={at:#x}"] if at else ()
    return compile_program(f"{HELPERS}{extra}\nint main(void) {{ {body}; return 0; }}", flags=flags)


def read(chip, name, length):
    return chip.read_sram(chip.symbol(name), length)
