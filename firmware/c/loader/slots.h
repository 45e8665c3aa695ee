/* Checking and moving applications. The power may fail at any point of any call. */
#ifndef LOADER_SLOTS_H
#define LOADER_SLOTS_H

#include <stdbool.h>

#include "loader/state.h"

extern uint8_t page_buffer[PAGE_BYTES];

void measure(uint8_t tag[TAG_BYTES], uint16_t first_page, uint16_t pages);

/* SHAKE256 of `length` bytes from the start of a page. Uses page_buffer. */
void hash_flash(uint8_t hash[HASH_BYTES], uint16_t page, uint32_t length);

/* Whether the first slot holds state.running. Only then does start_application start it. */
bool running_is_whole(void);

/* From PHASE_SWAPPING to PHASE_PLACED, wherever the swap stands. */
void finish_swap(void);

/* Gives up state.running, brings back state.fallback if there is one, and settles. */
void revert(void);

#endif
