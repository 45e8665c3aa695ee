/* AES-128, one block at a time. */
#ifndef MQAVR_AES_H
#define MQAVR_AES_H

#include <stdint.h>

#define AES_BLOCK_BYTES 16

/* For each of `count` (1 to 255) blocks: state = AES(key, state ^ block). */
void mqavr_aes_cbc_mac(uint8_t state[16], const uint8_t key[16], const uint8_t *blocks,
                       uint8_t count);

/* For each of `count` (1 to 255) blocks: state = AES(block, state) ^ state. */
void mqavr_aes_davies_meyer(uint8_t state[16], const uint8_t *blocks, uint8_t count);

/* Stops the unit and clears its key and state. The last round key gives the key away. */
void mqavr_aes_wipe(void);

#endif
