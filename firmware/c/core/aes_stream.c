#include "kernels/aes_stream.h"

#include <string.h>

#include "kernels/aes.h"
#include "mqavr.h"

aes_stream_state mqavr_aes_stream;

void mqavr_aes_stream_close(void)
{
    mqavr_aes_stream_stop();
    mqavr_wipe(&mqavr_aes_stream, sizeof mqavr_aes_stream);
}

void mqavr_aes_ofb_open(const uint8_t seed[32], uint8_t number)
{
    memcpy(mqavr_aes_stream.key, seed, AES_BLOCK_BYTES);
    memcpy(mqavr_aes_stream.block, seed + AES_BLOCK_BYTES, AES_BLOCK_BYTES);
    mqavr_aes_stream.block[0] ^= number;
    mqavr_aes_stream.available = 0;
    mqavr_aes_ofb_start();
}

void mqavr_aes_ctr_open(const uint8_t key[16])
{
    mqavr_wipe(&mqavr_aes_stream, sizeof mqavr_aes_stream);
    memcpy(mqavr_aes_stream.key, key, AES_BLOCK_BYTES);
    mqavr_aes_ctr_start();
}

void mqavr_aes_ctr_set_counter(uint32_t offset)
{
    uint32_t counter = offset / AES_BLOCK_BYTES;

    memcpy(mqavr_aes_stream.counter, &counter, sizeof mqavr_aes_stream.counter);
}

void mqavr_aes_ctr_seek(uint32_t offset)
{
    mqavr_aes_ctr_set_counter(offset);
    mqavr_aes_stream.available = -(int8_t)(offset % AES_BLOCK_BYTES);
#if MQAVR_AES_UNIT
    mqavr_aes_stream_stop();
    mqavr_aes_ctr_start();
#endif
}
