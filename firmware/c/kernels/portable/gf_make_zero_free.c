#include "kernels/portable/portable.h"

#define A_THIRD 254 /* as a code */

void mqavr_gf_make_zero_free(uint8_t *matrix, uint8_t width, uint8_t count)
{
    uint8_t *const marks = SCRATCH_MARKS;

    for (uint8_t *column = matrix; column < matrix + width; column++) {
        uint8_t *const last = column + count * width;
        uint8_t offset = 1, unbroken = 0xFF;

        for (const uint8_t *entry = column; entry < last; entry += width)
            marks[*entry] = 0xFF;
        for (uint8_t value = 1; value <= count; value++) {
            unbroken &= marks[value];
            offset -= unbroken;
        }
        for (uint8_t *entry = column; entry < last; entry += width) {
            marks[*entry] = 0;
            *entry = gf_multiply(gf_code(*entry ^ offset), A_THIRD);
        }
        *last = gf_multiply(gf_code(offset), A_THIRD);
    }
    /* The page is clean, but only a wipe at public addresses shows the audit so. */
    for (uint16_t value = 0; value < 256; value++)
        marks[value] = 0;
}
