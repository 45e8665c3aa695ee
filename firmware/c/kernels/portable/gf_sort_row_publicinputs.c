#include "kernels/gf_public.h"

void mqavr_gf_sort_row_publicinputs(uint8_t *buckets, uint8_t width, const uint8_t *values,
                                    uint8_t count, uint32_t *cursor)
{
    for (uint8_t column = 0; column < count; column++) {
        uint8_t entry[GF_STRIP], monomial = 0, multiple = values[0];

        for (uint8_t bits = values[column]; bits != 0; bits >>= 1) {
            monomial ^= bits & 1 ? multiple : 0;
            multiple = gf_times_x_publicinputs(multiple);
        }
        mqavr_flash_take(entry, width, cursor);
        for (uint8_t first = 0; monomial != 0; monomial >>= 2, first += 3) {
            if (monomial & 3)
                gf_add(buckets + (first + (monomial & 3) - 1) * width, entry, width);
        }
    }
}
