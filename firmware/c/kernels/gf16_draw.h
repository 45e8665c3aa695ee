/* Public words from AES-128. Block j is the encryption of iv XOR j, with j in the last two bytes,
 * big-endian.
 *
 * An AES unit draws in the background: the kernels of gf16.h collect each block between their
 * products, and the unit belongs to the stream from its opening to the last finish. */
#ifndef MQAVR_GF16_DRAW_H
#define MQAVR_GF16_DRAW_H

#include <stdint.h>

#include "mqavr_params.h"

#if MQAVR_AES_UNIT

/* gf16_draw.inc repeats the offsets. */
typedef struct {
    uint8_t left; /* blocks that are still to be stored; the first of them is in the unit */
    uint8_t *output;
    uint8_t has_iv;
    uint8_t key[16];
    uint16_t counter;
    uint8_t iv[16];
} gf16_draw_state;

extern gf16_draw_state mqavr_gf16_draw;

/* An `iv` of NULL stands for zeros, and is faster. */
void mqavr_gf16_draw_open(const uint8_t key[16], const uint8_t *iv);

/* Asks for `count` (1 to 255) blocks. They are whole only after mqavr_gf16_draw_finish, which must
 * also come before the next start. */
void mqavr_gf16_draw_start(uint8_t *output, uint16_t first, uint8_t count);
void mqavr_gf16_draw_finish(void);

#else

#include "aes_soft/aes_soft.h"

#define mqavr_gf16_draw_open mqavr_aes_soft_open
#define mqavr_gf16_draw_start mqavr_aes_soft_ctr_read
static inline void mqavr_gf16_draw_finish(void) {}

#endif
#endif
