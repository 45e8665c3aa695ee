#include "mqavr.h"

void mqavr_wipe(void *memory, size_t length)
{
    for (volatile uint8_t *byte = memory; length > 0; length--)
        *byte++ = 0;
}
