/* Verifying a header under a public key that arrives piece by piece. Each scheme has a file.
 *
 * Everything is done in two runs, 0 and 1, which share no result: a fault spoils only one. */
#ifndef LOADER_VERIFY_H
#define LOADER_VERIFY_H

#include <stdbool.h>

#include "loader/image.h"

#define KEY_SEED_BYTES 16
/* The key is its seed and then entries of this size. */
#if LOADER_KEY_IN_FLASH
#define KEY_ENTRY_BYTES 32
#else
#define KEY_ENTRY_BYTES NIST_ENTRY_BYTES
#endif

extern signed_header incoming;

void verify_begin(uint8_t run, const uint8_t seed[KEY_SEED_BYTES]);
void verify_take(uint8_t run, const uint8_t entry[KEY_ENTRY_BYTES]);

/* Call only if the key has had the right hash. True if `incoming` is signed by it. */
bool verify_end(uint8_t run);

#endif
