/* The key of linked.c without tables or lists: an entry is added to one sum for each bit of its
 * monomial, and the eight sums are combined at the end. map->point holds values here. */
#include <string.h>

#include "kernels/gf_public.h"
#include "schemes/scheme.h"

#define WIDEST (PUBLIC_MAP_SCRATCH_BYTES / 9)

static __attribute__((noinline)) void add_entry(uint8_t *entry, uint8_t width, uint8_t left,
                                                uint8_t right)
{
    uint8_t monomial = 0;

    for (; left != 0; left >>= 1, right = gf_times_x_publicinputs(right)) {
        if (left & 1)
            monomial ^= right;
    }
    for (uint8_t *sum = entry + WIDEST; monomial != 0; monomial >>= 1, sum += WIDEST) {
        if (monomial & 1)
            gf_add(sum, entry, width);
    }
}

/* Undoes the bit-slicing that gf_public.h describes. */
static __attribute__((noinline)) uint8_t element_of(const uint8_t *entry, uint8_t groups,
                                                    uint8_t index)
{
    uint8_t value = 0, bit = 1 << (index & 7);

    if (index >> 3 >= groups)
        return entry[index];
    entry += index >> 3;
    for (uint8_t plane = 1; plane != 0; plane <<= 1, entry += groups) {
        if (*entry & bit)
            value |= plane;
    }
    return value;
}

mqavr_status mqavr_public_map_add(public_map *map, mqavr_flash_address key,
                                  const mqavr_reader *reader)
{
    const uint8_t *const end = map->point + PUBLIC_MAP_VARIABLES;
    uint8_t *sum = map->sum;

    (void)reader;
    for (uint8_t strips = PUBLIC_MAP_STRIPS; strips > 0; strips--) {
        uint8_t width = strips > 1 ? PUBLIC_MAP_WIDTH : PUBLIC_MAP_LAST_WIDTH;

        memset(map->scratch, 0, sizeof map->scratch);
        for (const uint8_t *row = map->point; row < end; row++) {
            for (const uint8_t *column = row; column < end; column++) {
                mqavr_flash_take(map->scratch, width, &key);
                add_entry(map->scratch, width, *row, *column);
            }
            mqavr_keep_alive();
        }
        for (uint8_t index = 0; index < width; index++) {
            uint8_t value = 0;

            for (uint8_t bit = 8; bit > 0; bit--)
                value = gf_times_x_publicinputs(value) ^
                        element_of(map->scratch + bit * WIDEST, width >> 3, index);
            *sum++ ^= value;
        }
    }
    return MQAVR_OK;
}
