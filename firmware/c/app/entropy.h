/* The chip's own randomness: the jitter between two of its oscillators. */
#ifndef APP_ENTROPY_H
#define APP_ENTROPY_H

#include <stdbool.h>
#include <stdint.h>

/* 256 bits if each holds half a bit. That is an assumption: no chip has been measured. */
#define ENTROPY_SAMPLES 512

/* Fills `samples`, and returns false if they look stuck. */
bool entropy_collect(uint8_t samples[ENTROPY_SAMPLES]);

#endif
