/* SHAKE256 (FIPS 202). No branch or address depends on the data. */
#ifndef MQAVR_SHAKE256_H
#define MQAVR_SHAKE256_H

#include <stddef.h>
#include <stdint.h>

#include "kernels/keccak.h"

#define SHAKE256_RATE 136

typedef struct {
    uint8_t state[200];
    uint8_t position;
} shake256;

void mqavr_shake256_init(shake256 *hash);
void mqavr_shake256_absorb(shake256 *hash, const uint8_t *data, size_t length);

/* Pads the input. The permutation runs when the first byte is squeezed. */
void mqavr_shake256_finish(shake256 *hash);
void mqavr_shake256_squeeze(shake256 *hash, uint8_t *output, size_t length);

#endif
