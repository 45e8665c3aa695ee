/* Where data derived from a secret becomes public, and how its traces are removed. */
#ifndef MQAVR_SECRETS_H
#define MQAVR_SECRETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Does nothing on the chip. The simulator's taint tracking clears these bytes on entry. */
void mqavr_declassify(void *data, size_t length);

/* Lets the outcome of gf_lu_factor decide a branch: it tells no more than that an attempt failed.
 */
static inline bool mq_is_regular(uint8_t outcome)
{
    mqavr_declassify(&outcome, 1);
    return outcome != 0;
}

/* Zeroes the scratch registers and 4 * `words` bytes below the stack pointer, where earlier calls
 * saved registers. */
void mqavr_scrub(uint8_t words);

#endif
