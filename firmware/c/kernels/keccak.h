/* The permutation of SHAKE256 (FIPS 202). No branch or address depends on the state. */
#ifndef MQAVR_KECCAK_H
#define MQAVR_KECCAK_H

#include <stdint.h>

void mqavr_keccak_f1600(uint8_t state[200]);

#endif
