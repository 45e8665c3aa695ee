/* AES-128 in software, for the streams of a chip without an AES unit. One key is open at a time,
 * until mqavr_aes_wipe. Kernels take a block in their registers instead, from
 * aes_soft_ctr_block.S or aes_soft_block.S. */
#ifndef MQAVR_AES_SOFT_H
#define MQAVR_AES_SOFT_H

/* Static RAM: 11 round keys, and what counter mode keeps of its first two rounds. */
#define AES_SOFT_BYTES 198

#ifndef __ASSEMBLER__
#include <stdint.h>

/* Block j of counter mode is then AES(key, iv XOR j), with j big-endian and below 0xFF0000. A null
 * `iv` stands for zeros. */
void mqavr_aes_soft_open(const uint8_t key[16], const uint8_t *iv);

/* Writes `count` (1 to 255) blocks of counter mode, from number `first` on. */
void mqavr_aes_soft_ctr_read(uint8_t *blocks, uint32_t first, uint8_t count);
#endif

#endif
