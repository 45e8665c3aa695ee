#include "kernels/gf_public.h"

#define TAPS 0x1D /* y^8 = y^4 + y^3 + y^2 + 1 */

static void shift_planes(uint8_t *planes, uint8_t step)
{
    uint8_t overflow = planes[7 * step];

    for (uint8_t plane = 7; plane > 0; plane--)
        planes[plane * step] = planes[(plane - 1) * step] ^ (TAPS >> plane & 1 ? overflow : 0);
    planes[0] = overflow;
}

/* Horner's rule, from the list of 3^255 down to that of 3. What `sum` held is multiplied by 3^255,
 * which is 1. */
void mqavr_gf_check_linked_publicinputs(uint8_t *sum, uint8_t width, const uint16_t *nodes,
                                        uint32_t entries)
{
    const uint8_t groups = width / 8;

    for (uint8_t code = 255; code > 0; code--) {
        uint8_t *head = SCRATCH_LIST_HEADS + code;
        uint16_t next = head[0] | (uint16_t)head[256] << 8;

        head[0] = head[256] = 0;
        for (; next != 0; next = *(const uint16_t *)next) {
            uint32_t entry = entries + (uint16_t)((const uint16_t *)next - nodes) * (uint32_t)width;

            for (uint8_t i = 0; i < width; i++)
                sum[i] ^= pgm_read_byte_far(entry++);
        }
        for (uint8_t group = 0; group < groups; group++)
            shift_planes(sum + group, groups);
        for (uint8_t i = 8 * groups; i < width; i++)
            sum[i] = (uint8_t)(sum[i] << 1) ^ (gf_nonzero_mask(sum[i] & 0x80) & TAPS);
    }
}
