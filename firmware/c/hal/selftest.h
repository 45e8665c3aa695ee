/* Observations of the chip, to be held against what the kernels and the simulator assume. */
#ifndef HAL_SELFTEST_H
#define HAL_SELFTEST_H

#include <stdint.h>

/* Tries the orders of access to the AES unit for which Atmel has no example. Returns a bit for each
 * that gives a wrong answer: see xmega/aes_selftest.S. Interrupts must be masked. */
uint8_t aes_failed_orders(void);

/* Starts a block, and says whether it is ready that many cycles later, 16 to 1,023. */
uint8_t aes_is_ready_after(uint16_t cycles);

/* Stores the low byte of the running stopwatch between single instructions. */
void time_instructions(uint8_t laps[56]);

/* The chip's revision, and the fuse byte that turns brown-out detection on. */
uint8_t chip_revision(void);
uint8_t brown_out_fuse(void);

#endif
