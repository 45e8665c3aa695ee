#include "base/bus.h"

#define DATA_BYTES 0x10000u

/* For each address, 1 more than the index of the range that answers; 0 if none does. */
static uint8_t answering[DATA_BYTES];

void bus_connect(Machine *m, const Bus *bus)
{
    m->bus = bus;
    for (size_t i = 0; i < bus->range_count; i++)
        for (uint32_t address = bus->ranges[i].first; address <= bus->ranges[i].last; address++)
            answering[address] = (uint8_t)(i + 1);
}

static const BusRange *range_at(const Machine *m, uint32_t address)
{
    return address < DATA_BYTES && answering[address] ? &m->bus->ranges[answering[address] - 1] : NULL;
}

int plain_read(Machine *m, uint16_t address)
{
    return m->chip.io[address];
}

bool plain_write(Machine *m, uint16_t address, uint8_t value)
{
    m->chip.io[address] = value;
    return true;
}

static void report_no_memory(Machine *m, const char *access, uint32_t address)
{
    violation(m, "a %s 0x%04x, where there is no memory%s", access, address,
              address >= DATA_BYTES ? " (a RAMP register is not 0)" : "");
}

uint8_t bus_read(Machine *m, uint32_t address)
{
    const BusRange *range = range_at(m, address);
    int value = range && range->read ? range->read(m, (uint16_t)address) : -1;
    if (value >= 0)
        return (uint8_t)value;
    if (address >= IO_BYTES) {
        report_no_memory(m, "load from", address);
        return 0;
    }
    violation(m, "a read of I/O register 0x%04x, which is not modelled", address);
    return m->chip.io[address];
}

void bus_write(Machine *m, uint32_t address, uint8_t value)
{
    const BusRange *range = range_at(m, address);
    if (range && range->write && range->write(m, (uint16_t)address, value))
        return;
    if (address >= IO_BYTES) {
        report_no_memory(m, "store to", address);
        return;
    }
    violation(m, "a write of 0x%02x to I/O register 0x%04x, which is not modelled", value, address);
    m->chip.io[address] = value;
}

void bus_write_bit(Machine *m, uint16_t address, uint8_t bit, bool set)
{
    uint8_t others = m->bus->acts_on_ones && m->bus->acts_on_ones(address) ? 0 : bus_read(m, address) & ~bit;
    bus_write(m, address, others | (set ? bit : 0));
}
