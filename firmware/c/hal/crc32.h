#ifndef HAL_CRC32_H
#define HAL_CRC32_H

#include <stdint.h>

/* Extends a CRC-32 as zlib's crc32 does: start from 0. */
uint32_t crc32(uint32_t crc, const void *data, uint16_t length);

#endif
