#include "kernels/portable/portable.h"

void mqavr_gf_take_column(uint8_t *codes, uint8_t count, uint8_t scalar, uint32_t first,
                          uint8_t stride)
{
    for (; count > 0; count--, first += stride)
        *codes++ = gf_multiply(pgm_read_byte_far(first), scalar);
}
