#include "core/fingerprint.h"

#include <string.h>

#include "kernels/aes.h"

void mqavr_fingerprint_init(mqavr_fingerprint *fingerprint, const uint8_t key[16])
{
    memset(fingerprint, 0, sizeof *fingerprint);
    memcpy(fingerprint->key, key, sizeof fingerprint->key);
}

/* CMAC treats the last block apart, so a full block waits until more data follows it. */
void mqavr_fingerprint_update(mqavr_fingerprint *fingerprint, const uint8_t *data, size_t length)
{
    while (length > 0) {
        if (fingerprint->filled == AES_BLOCK_BYTES) {
            mqavr_aes_cbc_mac(fingerprint->state, fingerprint->key, fingerprint->block, 1);
            fingerprint->filled = 0;
        }
        size_t taken;
        if (fingerprint->filled == 0 && length > AES_BLOCK_BYTES) {
            size_t blocks = (length - 1) / AES_BLOCK_BYTES;
            if (blocks > UINT8_MAX)
                blocks = UINT8_MAX;
            mqavr_aes_cbc_mac(fingerprint->state, fingerprint->key, data, (uint8_t)blocks);
            taken = blocks * AES_BLOCK_BYTES;
        } else {
            taken = AES_BLOCK_BYTES - fingerprint->filled;
            if (taken > length)
                taken = length;
            memcpy(fingerprint->block + fingerprint->filled, data, taken);
            fingerprint->filled += (uint8_t)taken;
        }
        data += taken;
        length -= taken;
    }
}

/* Multiplies by x in GF(2^128). */
static void double_block(uint8_t block[16])
{
    uint8_t carry = (uint8_t)(-(block[0] >> 7) & 0x87);
    for (uint8_t i = AES_BLOCK_BYTES; i-- > 0;) {
        uint8_t top = block[i] >> 7;
        block[i] = (uint8_t)(block[i] << 1) ^ carry;
        carry = top;
    }
}

void mqavr_fingerprint_final(mqavr_fingerprint *fingerprint)
{
    uint8_t subkey[AES_BLOCK_BYTES] = {0};
    uint8_t filled = fingerprint->filled;

    for (uint8_t i = 0; i < filled; i++)
        fingerprint->state[i] ^= fingerprint->block[i];
    memset(fingerprint->block, 0, sizeof fingerprint->block);
    mqavr_aes_cbc_mac(subkey, fingerprint->key, fingerprint->block, 1);
    double_block(subkey);
    if (filled < AES_BLOCK_BYTES) {
        fingerprint->state[filled] ^= 0x80;
        double_block(subkey);
    }
    mqavr_aes_cbc_mac(fingerprint->state, fingerprint->key, subkey, 1);

    mqavr_aes_wipe();
    mqavr_wipe(subkey, sizeof subkey);
    mqavr_wipe(fingerprint->key, sizeof fingerprint->key);
}

mqavr_status mqavr_fingerprint_compare(const mqavr_fingerprint *fingerprint,
                                       const uint8_t expected[16])
{
    uint8_t difference = 0;
    for (uint8_t i = 0; i < AES_BLOCK_BYTES; i++)
        difference |= fingerprint->state[i] ^ expected[i];
    return difference == 0 ? MQAVR_OK : MQAVR_INVALID;
}
