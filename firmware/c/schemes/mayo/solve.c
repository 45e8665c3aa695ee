/* Gauss-Jordan elimination on a system with more columns than rows, in constant time.
 *
 * The specification fixes the solution: a column that is a combination of those before it is free,
 * and takes its value from `free_values`. So the system is solved for x + free_values, which is
 * zero at the free columns. No rows are swapped. Each column picks a pivot among the rows that have
 * had none, reaches it by address, and clears itself from all other rows. A free column finds no
 * pivot, and does the same work with a factor of zero. */
#include <string.h>

#include "kernels/gf.h"
#include "schemes/mayo/signer.h"

uint8_t mqavr_mayo_solve(mqavr_sign_workspace *workspace)
{
    mayo_sum *columns = workspace->system;
    uint8_t *right = columns[MAYO_COLUMNS], *unused = workspace->sums[0];
    uint8_t *factors = workspace->codes;

    for (uint8_t j = 0; MAYO_HAS_FREE_COLUMNS && j < MAYO_COLUMNS; j++)
        mqavr_gf16_add_scaled(right, columns[j], GF16_WORD_BYTES,
                              gf16_at(workspace->free_values, j));

    memset(unused, 0xFF, GF16_WORD_BYTES);
    for (uint8_t j = 0; j < MAYO_COLUMNS; j++) {
        const uint8_t later = MAYO_COLUMNS - j;
        const gf16_place pivot = mqavr_gf16_pivot(columns[j], unused, factors, later);

        /* With p the pivot and a the element in its row of a later column, that column grows by
         * a / p times this one. The pivot is now p + 1, so a becomes a + a (p + 1) / p = a / p. */
        mqavr_gf16_spread(columns[j + 1], columns[j], factors, later, sizeof *columns);
        memcpy(columns[j], &pivot, sizeof pivot); /* the column is done with */
        mqavr_keep_alive();
    }

    for (uint8_t j = 0; j < MAYO_COLUMNS; j++) {
        gf16_place pivot;

        memcpy(&pivot, columns[j], sizeof pivot);
        gf16_add_at(workspace->free_values, j, gf16_masked(right[pivot.byte], pivot.mask));
    }

    uint8_t without_pivot = 0;
    for (uint8_t at = 0; at < GF16_WORD_BYTES; at++)
        without_pivot |= unused[at];
    return ~gf_nonzero_mask(without_pivot);
}
