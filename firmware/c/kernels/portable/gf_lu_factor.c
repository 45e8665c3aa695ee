#include "kernels/portable/portable.h"

/* Leaves codes: the inverted pivots on the diagonal, the pivot rows divided by their pivots above
 * it, and the entries that were eliminated below it. A pivot is an offset from the diagonal. */
uint8_t mqavr_gf_lu_factor(uint8_t *matrix, uint8_t size, uint8_t *pivots)
{
    uint8_t regular = 0xFF;

    for (uint8_t left = size; left > 0; left--, matrix += size + 1) {
        uint8_t seen = 0, offset = 0;

        for (uint8_t row = 0; row < left; row++) {
            uint8_t *entry = matrix + row * size;

            offset += (uint8_t)(gf_nonzero_mask(seen) + 1);
            *entry = gf_code(*entry);
            seen |= *entry;
        }
        regular &= gf_nonzero_mask(seen);
        *pivots++ = --offset;

        uint8_t *chosen = matrix + offset * size;
        uint8_t inverse = ~*chosen;
        *chosen = *matrix;
        *matrix = inverse;
        inverse |= ~gf_nonzero_mask(inverse);
        for (uint8_t column = 1; column < left; column++) {
            /* Or the compiler would end this loop by comparing the secret pointer. */
            __asm__("" : "+r"(column));
            uint8_t value = chosen[column];

            chosen[column] = matrix[column];
            matrix[column] = gf_multiply(gf_code(value), inverse);
        }
        for (uint8_t row = 1; row < left; row++) {
            uint8_t *entries = matrix + row * size;

            for (uint8_t column = 1; column < left; column++)
                entries[column] ^= product_value(entries[0], matrix[column]);
        }
    }
    return regular;
}
