/* Gauss-Jordan elimination on a system with more columns than rows, in constant time.
 *
 * The specification fixes the solution: a column that is a combination of those before it is free,
 * and takes its value from `free_values`. So the system is solved for x + free_values, which is zero
 * at the free columns. No rows are swapped. Each column picks a pivot among the rows that have had
 * none, reaches it by address, and clears itself from all other rows. A free column finds no pivot,
 * and does the same work with a factor of zero. */
#include <avr/pgmspace.h>
#include <string.h>

#include "kernels/gf.h"
#include "schemes/mayo/signer.h"

/* Once a column is done with, this takes its place. */
typedef struct {
    uint8_t byte; /* of a word */
    uint8_t mask; /* 0x0F or 0xF0, or 0 for a free column */
} pivot_row;

static const uint8_t inverses[16] PROGMEM = {0, 1, 9, 14, 13, 11, 7, 6, 15, 2, 12, 5, 10, 4, 3, 8};

/* The element that a mask leaves of a byte. */
static inline uint8_t masked_element(uint8_t byte, uint8_t mask)
{
    byte &= mask;
    return (byte | gf16_swap(byte)) & 15;
}

static pivot_row find_pivot(const uint8_t *column, const uint8_t *unused)
{
    uint8_t byte = 0, value = 0;

    for (uint8_t at = 0; at < GF16_WORD_BYTES; at++) {
        uint8_t candidates = *column++ & *unused++, found = gf_nonzero_mask(candidates);

        byte ^= (byte ^ at) & found;
        value ^= (value ^ candidates) & found;
    }
    return (pivot_row){byte, (gf_nonzero_mask(value & 0xF0) ^ 0x0F) & gf_nonzero_mask(value)};
}

/* Let p be the pivot, and a the element in its row of a later column. That column grows by a / p
 * times this one, which cancels this column in every row. Adding one to p first leaves a / p in
 * the pivot's own row. */
static void eliminate(mayo_sum *column, uint8_t later, pivot_row pivot, uint8_t *factors)
{
    uint8_t *element = &(*column)[pivot.byte];
    uint8_t inverse = pgm_read_byte(&inverses[masked_element(*element, pivot.mask)]);
    const uint8_t *quotients = &mqavr_gf16_products[(uint16_t)inverse << 8];

    *element ^= pivot.mask & 0x11;
    for (uint8_t i = 0; i < later; i++) {
        element += sizeof *column;
        factors[i] = masked_element(pgm_read_byte(&quotients[*element]), pivot.mask);
    }
    mqavr_gf16_spread(column[1], column[0], factors, later, sizeof *column);
}

uint8_t mqavr_mayo_solve(mqavr_sign_workspace *workspace)
{
    mayo_sum *columns = workspace->system;
    uint8_t *right = columns[MAYO_COLUMNS], *unused = workspace->sums[0];

    for (uint8_t j = 0; j < MAYO_COLUMNS; j++)
        mqavr_gf16_add_scaled(right, columns[j], GF16_WORD_BYTES,
                              gf16_at(workspace->free_values, j));

    memset(unused, 0xFF, GF16_WORD_BYTES);
    for (uint8_t j = 0; j < MAYO_COLUMNS; j++) {
        pivot_row pivot = find_pivot(columns[j], unused);

        unused[pivot.byte] ^= pivot.mask;
        eliminate(&columns[j], MAYO_COLUMNS - j, pivot, workspace->codes);
        memcpy(columns[j], &pivot, sizeof pivot);
        mqavr_keep_alive();
    }

    for (uint8_t j = 0; j < MAYO_COLUMNS; j++) {
        pivot_row pivot;

        memcpy(&pivot, columns[j], sizeof pivot);
        gf16_add_at(workspace->free_values, j, masked_element(right[pivot.byte], pivot.mask));
    }

    uint8_t without_pivot = 0;
    for (uint8_t at = 0; at < GF16_WORD_BYTES; at++)
        without_pivot |= unused[at];
    return ~gf_nonzero_mask(without_pivot);
}
