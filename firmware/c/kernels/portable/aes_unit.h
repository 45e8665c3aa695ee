/* One block through the AES unit, for the twins. */
#ifndef MQAVR_PORTABLE_AES_UNIT_H
#define MQAVR_PORTABLE_AES_UNIT_H

#include <avr/io.h>

#include "kernels/aes.h"

static inline void encrypt_block(uint8_t block[AES_BLOCK_BYTES], const uint8_t *key)
{
    AES.CTRL = 0;
    for (uint8_t i = 0; i < AES_BLOCK_BYTES; i++) {
        AES.KEY = key[i];
        AES.STATE = block[i];
    }
    AES.STATUS = AES_SRIF_bm;
    AES.CTRL = AES_START_bm;
    while (!(AES.STATUS & AES_SRIF_bm)) {
    }
    for (uint8_t i = 0; i < AES_BLOCK_BYTES; i++)
        block[i] = AES.STATE;
}

#endif
