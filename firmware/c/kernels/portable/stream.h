/* The key streams of the twins, a block at a time and without overlap. */
#ifndef MQAVR_PORTABLE_STREAM_H
#define MQAVR_PORTABLE_STREAM_H

#include <string.h>

#include "kernels/aes.h"
#include "kernels/aes_stream.h"
#include "kernels/portable/portable.h"

/* The block has a byte left, and an unsigned count spares the extension of its sign. */
static inline uint8_t next_of_block(void)
{
    return mqavr_aes_stream.block[AES_BLOCK_BYTES - (uint8_t)mqavr_aes_stream.available--];
}

static inline uint8_t next_ofb_byte(void)
{
    static const uint8_t zeros[AES_BLOCK_BYTES] = {0};

    if (mqavr_aes_stream.available == 0) {
        mqavr_aes_cbc_mac(mqavr_aes_stream.block, mqavr_aes_stream.key, zeros, 1);
        mqavr_aes_stream.available = AES_BLOCK_BYTES;
    }
    return next_of_block();
}

/* Encrypts the counter, and counts on. */
static inline void next_ctr_block(uint8_t block[AES_BLOCK_BYTES])
{
    uint8_t *counter = mqavr_aes_stream.counter;
    uint8_t input[AES_BLOCK_BYTES] = {[13] = counter[2], counter[1], counter[0]};

    if (++counter[0] == 0 && ++counter[1] == 0)
        counter[2]++;
    memset(block, 0, AES_BLOCK_BYTES);
    mqavr_aes_cbc_mac(block, mqavr_aes_stream.key, input, 1);
}

/* What SCRATCH_STREAM_TABLE gives for the next byte. */
static inline uint8_t next_from_table(void)
{
    if (mqavr_aes_stream.available <= 0) {
        next_ctr_block(mqavr_aes_stream.block);
        mqavr_aes_stream.available += AES_BLOCK_BYTES;
    }
    return SCRATCH_STREAM_TABLE[next_of_block()];
}

#endif
