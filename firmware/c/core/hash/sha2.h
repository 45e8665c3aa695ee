/* SHA-256, SHA-384 or SHA-512 (FIPS 180-4), as SHA2_BITS chooses. */
#ifndef MQAVR_SHA2_H
#define MQAVR_SHA2_H

#include <stddef.h>

#include "kernels/sha2_compress.h"

void mqavr_sha2_init(sha2 *hash);
void mqavr_sha2_update(sha2 *hash, const uint8_t *data, size_t length);

/* Spends `hash`. After hashing a secret, wipe `hash` and the stack. */
void mqavr_sha2_final(sha2 *hash, uint8_t digest[SHA2_DIGEST_BYTES]);

#endif
