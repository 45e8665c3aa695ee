#include "kernels/portable/stream.h"

void mqavr_aes_ofb_read(uint8_t *bytes, uint8_t count)
{
    for (; count > 0; count--)
        *bytes++ = next_ofb_byte();
}
