/* What a family of chips is made of. One of the files in this folder is linked. */
#ifndef FAMILY_H
#define FAMILY_H

#include "base/bus.h"
#include "peripherals/peripherals.h"

extern const Bus family_bus;
extern const uint8_t factory_fuses[FUSE_BYTES];

typedef struct {
    uint32_t reset_address;
    bool brown_out, eeprom_saved;
} FuseSettings;

FuseSettings family_fuse_settings(const Nonvolatile *memory);

/* Sets the fuses so that reset starts at this address, if they can say that. */
void family_reset_at(Nonvolatile *memory, uint32_t address);

/* These three are for the peripherals that the families do not share. */
void family_reset(Machine *m, ResetCause cause, const Chip *before);
void family_service(Machine *m);
void family_requests(const Machine *m, Request *request);

/* Clears the flags that entering this interrupt clears. */
void family_acknowledge(Chip *chip, unsigned vector);

#endif
