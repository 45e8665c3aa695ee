#include "loader/bytes.h"

#include <stdbool.h>
#include <string.h>

/* In place of avr-libc's, as in copy.S. */
int memcmp(const void *left, const void *right, size_t count)
{
    for (const uint8_t *a = left, *b = right; count > 0; count--, a++, b++) {
        if (*a != *b)
            return *a - *b;
    }
    return 0;
}

uint32_t crc_add(uint32_t crc, uint8_t byte)
{
    crc ^= byte;
    for (uint8_t bit = 0; bit < 8; bit++) {
        bool carry = crc & 1;

        crc >>= 1;
        if (carry)
            crc ^= 0xEDB88320;
    }
    return crc;
}
