#include "kernels/portable/portable.h"

void mqavr_flash_take(uint8_t *bytes, uint16_t count, uint32_t *cursor)
{
    for (; count > 0; count--)
        *bytes++ = pgm_read_byte_far((*cursor)++);
}
