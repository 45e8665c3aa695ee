/* MQ-Sign's block matrix inversion at depth 1, for the benchmark to hold against gf_lu_factor.
 *
 * The system is x * [A B; C D] = y, with blocks of GF_MADD_SRAM_WIDTH. The two half-sized inverses,
 * of A and of D + C / A * B, are applied through their factors, which costs less than forming
 * them. Unlike LU, this fails on a regular system whose A is singular. */
#include "kernels/gf.h"
#include "mqavr_params.h"

#define HALF GF_MADD_SRAM_WIDTH

/* B has room for the zero-free form's extra row. */
typedef struct {
    uint8_t a[HALF][HALF], b[HALF + 1][HALF], c[HALF][HALF], d[HALF][HALF];
} blocks;

uint8_t block_solve(uint8_t vector[2 * HALF], blocks *system);

/* Replaces y by x. Returns 0xFF, or 0 if it has failed. */
uint8_t block_solve(uint8_t vector[2 * HALF], blocks *system)
{
    uint8_t pivots[HALF], codes[HALF + 1];
    uint8_t *first = vector, *second = vector + HALF;
    uint8_t regular = mqavr_gf_lu_factor(system->a[0], HALF, pivots);

    mqavr_gf_make_zero_free(system->b[0], HALF, HALF);
    for (uint8_t row = 0; row <= HALF; row++) {
        uint8_t *quotient = row < HALF ? system->c[row] : first;

        mqavr_gf_lu_solve(quotient, system->a[0], HALF, pivots);
        mqavr_gf_to_codes(codes, quotient, HALF);
        mqavr_gf_madd_sram(row < HALF ? system->d[row] : second, codes, HALF, system->b[0]);
    }
    regular &= mqavr_gf_lu_factor(system->d[0], HALF, pivots);
    mqavr_gf_lu_solve(second, system->d[0], HALF, pivots);
    for (uint8_t row = 0; row < HALF; row++)
        mqavr_gf_add_scaled(first, system->c[row], gf_code(second[row]), HALF);
    return regular;
}
