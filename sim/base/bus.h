/* Where the CPU and the peripherals meet. Neither names the other: chips/ fills in a Bus. */
#ifndef BUS_H
#define BUS_H

#include "base/state.h"

/* A read returns -1, and a write false, for what is not modelled. A missing function does too. */
typedef struct {
    uint16_t first, last;
    int (*read)(Machine *m, uint16_t address);
    bool (*write)(Machine *m, uint16_t address, uint8_t value);
} BusRange;

struct Bus {
    const BusRange *ranges; /* a later one overrides an earlier one */
    size_t range_count;
    /* Optional. In these registers a written 1 clears a flag or toggles a pin, so SBI and CBI must
     * not write the other bits back. */
    bool (*acts_on_ones)(uint16_t address);
    /* The instructions that a peripheral carries out. */
    uint8_t (*lpm)(Machine *m, uint32_t address);
    void (*spm)(Machine *m, uint32_t address, uint16_t word);
    void (*sleep)(Machine *m);
    void (*wdr)(Chip *chip);
    /* The other way: these flash bytes must be decoded again. */
    void (*flash_changed)(Machine *m, uint32_t start, uint32_t length);
};

void bus_connect(Machine *m, const Bus *bus);

/* Data space outside SRAM. The access happens in the cycle `chip.cycle`. */
uint8_t bus_read(Machine *m, uint32_t address);
void bus_write(Machine *m, uint32_t address, uint8_t value);

/* SBI, or without `set` CBI. */
void bus_write_bit(Machine *m, uint16_t address, uint8_t bit, bool set);

/* For registers that only hold a value. */
int plain_read(Machine *m, uint16_t address);
bool plain_write(Machine *m, uint16_t address, uint8_t value);

#endif
