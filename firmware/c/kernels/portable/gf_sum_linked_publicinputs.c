#include "kernels/gf_public.h"
#include "kernels/portable/portable.h"

static uint8_t times_three(uint8_t value)
{
    return product_value(gf_code(value), 1);
}

static uint8_t unslice(const uint8_t *planes, uint8_t groups, uint8_t element)
{
    uint8_t value = 0;

    for (uint8_t plane = 8; plane-- > 0;)
        value = value << 1 | (planes[plane * groups + element / 8] >> element % 8 & 1);
    return value;
}

static void planes_times_three(uint8_t *planes, uint8_t step)
{
    uint8_t overflow = planes[7 * step];

    for (uint8_t plane = 7; plane > 0; plane--)
        planes[plane * step] ^= planes[(plane - 1) * step];
    planes[0] ^= overflow;
    planes[1 * step] ^= overflow;
    planes[3 * step] ^= overflow;
    planes[4 * step] ^= overflow;
}

/* Horner's rule, from the list of 3^255 down to that of 3. */
void mqavr_gf_sum_linked_publicinputs(uint8_t *sum, uint8_t width, const uint16_t *nodes,
                                      uint16_t count, uint32_t strip)
{
    const uint8_t groups = width / 8;
    uint8_t total[GF_STRIP] = {0};

    (void)count;
    for (uint8_t code = 255; code > 0; code--) {
        uint16_t next = SCRATCH_LIST_HEADS[code] | (uint16_t)SCRATCH_LIST_HEADS[256 + code] << 8;

        for (; next != 0; next = *(const uint16_t *)next) {
            uint32_t entry = strip + (uint16_t)((const uint16_t *)next - nodes) * (uint32_t)width;

            for (uint8_t i = 0; i < width; i++)
                total[i] ^= pgm_read_byte_far(entry++);
        }
        for (uint8_t group = 0; group < groups; group++)
            planes_times_three(total + group, groups);
        for (uint8_t i = 8 * groups; i < width; i++)
            total[i] = times_three(total[i]);
    }
    for (uint8_t i = 0; i < width; i++)
        sum[i] ^= i < 8 * groups ? unslice(total, groups, i) : total[i];
}
