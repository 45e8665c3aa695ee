/* The whole chip: its CPU and its peripherals, running together. */
#ifndef MACHINE_H
#define MACHINE_H

#include "base/state.h"

/* Starts a chip as it leaves the factory. */
void machine_init(Machine *m, Nonvolatile *memory);

void machine_reset(Machine *m, ResetCause cause);

/* Runs until cycle `limit` or a stop. With `wait_for_host`, sleep that only a timer would end is
 * not skipped but returned as STOP_IDLE. */
Stop machine_run(Machine *m, uint64_t limit, bool wait_for_host);

/* Runs one instruction, even one with a breakpoint on it. */
Stop machine_step(Machine *m);

/* The supply sags below what the clock needs, and recovers. */
void machine_brown_out(Machine *m);

/* memories.c: the addresses of avr-gcc and avr-gdb, in which each memory has its own range. */
enum { DATA_SPACE = 0x800000, EEPROM_SPACE = 0x810000, FUSE_SPACE = 0x820000, LOCK_SPACE = 0x830000 };
enum { SIGNATURE_SPACE = 0x840000, USER_ROW_SPACE = 0x850000, PRODUCTION_ROW_SPACE = 0x860000 };
uint8_t *memory_at(Machine *m, uint64_t address, uint64_t length);
bool memory_write(Machine *m, uint64_t address, const uint8_t *bytes, size_t length);

/* Puts a copy of the memories back, and decodes only the pages that differ. */
void memory_restore(Machine *m, const Nonvolatile *saved);

/* What a programmer's chip erase does. */
void memory_erase_chip(Machine *m);

#endif
