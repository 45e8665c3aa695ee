#include "core/coefficients.h"

/* The monomials are made in batches of whole rows, as many as a zero-free matrix can have. */
void mqavr_flash_add_quadratic(uint8_t *sum, uint8_t width, const uint8_t *codes, uint8_t count,
                         uint8_t monomials[MONOMIAL_BYTES], uint32_t *cursor)
{
    while (count > 0) {
        uint8_t *next = monomials;
        uint8_t room = MONOMIAL_BYTES - 1, total = 0;

        do {
            total ^= mqavr_gf_monomials(next, codes, count, *codes);
            next += count;
            room -= count--;
            codes++;
        } while (count > 0 && count <= room);
        *next = gf_code(total);
        mqavr_gf_madd_flash(sum, width, monomials, (uint8_t)(next - monomials), cursor);
        mqavr_keep_alive();
    }
}
