/* Public words from AES-128, drawn in the background. Block j is the encryption of iv XOR j, with j
 * in the last two bytes, big-endian. On a chip with an AES unit, mqavr_gf16_dot collects each block
 * between its products, and the unit belongs to the stream from its opening to the last finish. */
#ifndef MQAVR_GF16_DRAW_H
#define MQAVR_GF16_DRAW_H

#include <stdint.h>

/* gf16_draw.inc repeats the offsets. */
typedef struct {
    uint8_t left; /* blocks that are still to be stored; the first of them is in the unit */
    uint8_t *output;
    uint8_t has_iv;
    uint8_t key[16];
    uint16_t counter;
    uint8_t iv[16];
} draw_state;

extern draw_state mqavr_draw;

/* An `iv` of NULL stands for zeros, and is faster. */
void mqavr_draw_open(const uint8_t key[16], const uint8_t *iv);

/* Asks for `count` (1 to 255) blocks. They are whole only after mqavr_draw_finish, which must also
 * come before the next start. */
void mqavr_draw_start(uint8_t *output, uint16_t first, uint8_t count);
void mqavr_draw_finish(void);

#endif
