#include "kernels/portable/portable.h"

void mqavr_gf_add_lookups(uint8_t *sum, uint8_t width, const uint8_t *tables, uint8_t count,
                    uint32_t *cursor)
{
    uint32_t address = *cursor;

    for (uint8_t i = 0; i < width; i++) {
        for (uint8_t page = 0; page < count; page++)
            sum[i] ^= tables[256 * page + pgm_read_byte_far(address++)];
    }
    *cursor = address;
}
