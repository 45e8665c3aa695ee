#include "kernels/portable/portable.h"

void mqavr_gf_lu_solve(uint8_t *vector, const uint8_t *matrix, uint8_t size, const uint8_t *pivots)
{
    for (uint8_t step = 0; step < size; step++) {
        const uint8_t *row = matrix + step * size;
        uint8_t scalar = gf_code(vector[step]);

        for (uint8_t column = step + 1; column < size; column++)
            vector[column] ^= product_value(scalar, row[column]);
    }
    /* Finished entries are codes. */
    for (uint8_t step = size; step-- > 0;) {
        const uint8_t *column = matrix + step;
        uint8_t value = vector[step], inverse = column[step * size];
        uint8_t *chosen = vector + step + pivots[step];

        for (uint8_t row = step + 1; row < size; row++)
            value ^= product_value(vector[row], column[row * size]);
        vector[step] = *chosen;
        *chosen = gf_multiply(gf_code(value), inverse | ~gf_nonzero_mask(inverse));
    }
    for (uint8_t i = 0; i < size; i++)
        vector[i] = mqavr_gf_exp[vector[i]];
}
