/* The clock, the LED, interrupts and the chip's identity. BOARD_* describe the board: see
 * config/board.mk. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include <stdbool.h>
#include <stdint.h>

#define SERIAL_NUMBER_BYTES 11
#define NAMES_BYTES 48

void board_init(void);
void board_led(bool lit);
void board_mask_interrupts(void);
void board_unmask_interrupts(void);

/* Call with interrupts masked, so that none slips in between a test and the sleep. Returns after
 * the next interrupt, with them masked again. */
void board_sleep(void);

/* What the factory gave this chip: on an XMEGA its lot, its wafer and the die's coordinates. */
void board_serial_number(uint8_t serial[SERIAL_NUMBER_BYTES]);

/* The names of the parameter set and of the board, each ended by a zero. */
void board_names(char names[NAMES_BYTES]);

/* Zeroes the SRAM between the static data and the stack, and the call-clobbered registers. */
void scrub_stack(void);

#endif
