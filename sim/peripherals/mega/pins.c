/* The I/O ports. An input reads 1 if its pull-up is on, unless the host holds it low. */
#include "peripherals/mega/parts.h"

enum { PIN, DDR, PORT, PULL_UPS_OFF = 0x10, PORTS_BELOW_H = 7 };

static unsigned register_number(uint16_t address)
{
    return address < PINH ? address - PINA : address - PINH + PORTS_BELOW_H * PORT_REGISTERS;
}

int pins_read(Machine *m, uint16_t address)
{
    const uint8_t *io = &m->chip.io[address];
    unsigned number = register_number(address);
    if (number % PORT_REGISTERS != PIN)
        return *io;
    uint8_t low = m->chip.io[MCUCR] & PULL_UPS_OFF ? 0xFF : pins_pressed(m, number / PORT_REGISTERS);
    return io[PORT] & (io[DDR] | ~low);
}

bool pins_write(Machine *m, uint16_t address, uint8_t value)
{
    uint8_t *io = &m->chip.io[address];
    if (register_number(address) % PORT_REGISTERS == PIN)
        io[PORT] ^= value;
    else
        *io = value;
    return true;
}
