/* The I/O ports of an XMEGA or a Dx. An input follows its pull resistor, unless the host holds it
 * low as a button would. */
#include "peripherals/peripherals.h"

enum { DIR = 0x00, OUT = 0x04, IN = 0x08, PIN0CTRL = 0x10, PIN7CTRL = 0x17, PORT_OFFSET = 0x1F };
enum { PULL = IS_XMEGA ? 0x38 : 0x08, PULL_UP = IS_XMEGA ? 0x18 : 0x08, INVERTED = IS_XMEGA ? 0x40 : 0x80 };

static uint8_t pin_levels(const uint8_t *port, uint8_t held_low)
{
    uint8_t levels = port[OUT] & port[DIR];
    for (int pin = 0; pin < 8; pin++) {
        uint8_t control = port[PIN0CTRL + pin];
        bool high = (control & PULL) == PULL_UP && !(held_low >> pin & 1);
        if (!(port[DIR] >> pin & 1) && high != ((control & INVERTED) != 0))
            levels |= 1 << pin;
    }
    return levels;
}

int port_read(Machine *m, uint16_t address)
{
    const uint8_t *port = &m->chip.io[address & ~PORT_OFFSET];
    unsigned offset = address & PORT_OFFSET;
    switch (offset) {
    case DIR ... OUT + 3: return port[offset & OUT];
    case IN: return pin_levels(port, pins_pressed(m, (address - PORTS_START) / PORT_BYTES));
    case PIN0CTRL ... PIN7CTRL: return port[offset];
    default: return -1;
    }
}

bool port_write(Machine *m, uint16_t address, uint8_t value)
{
    uint8_t *port = &m->chip.io[address & ~PORT_OFFSET];
    unsigned offset = address & PORT_OFFSET;
    switch (offset) {
    case DIR: case OUT: case PIN0CTRL ... PIN7CTRL: port[offset] = value; return true;
    case DIR + 1: case OUT + 1: port[offset & OUT] |= value; return true;
    case DIR + 2: case OUT + 2: port[offset & OUT] &= ~value; return true;
    case DIR + 3: case OUT + 3: port[offset & OUT] ^= value; return true;
    default: return false;
    }
}

bool port_drives_high(const Chip *chip, uint16_t port, uint8_t pin)
{
    return (chip->io[port + DIR] & chip->io[port + OUT]) >> pin & 1;
}

void port_make_input(Chip *chip, uint16_t port, uint8_t pin)
{
    chip->io[port + DIR] &= ~(1 << pin);
}
