/* What a scheme implements if the chip can compute its public key from the seed. */
#ifndef MQAVR_KEYPAIR_H
#define MQAVR_KEYPAIR_H

#include <stdbool.h>

#include "mqavr.h"
#include "schemes/scheme.h"

/* The random part of the submission's secret key, which is the device's seed. */
#ifndef MQ_DRAWN_SEED_BYTES
#define MQ_DRAWN_SEED_BYTES MQAVR_NIST_SECRET_BYTES
#endif

#if MQAVR_CAN_MAKE_KEYS
/* Writes the rest of the submission's secret key, where there is one. It follows from the public. */
void mqavr_scheme_end_secret_key(uint8_t *end, const uint8_t *public_key,
                                 mqavr_sign_workspace *workspace);

/* Hands the key to `write` in order, in the submission's compact form, and in at most
 * MQ_PUBLIC_KEY_PIECES pieces. Each is final and declassified: a partial sum could give the secret
 * away. Returns false as soon as `write` does. The caller wipes the workspace, the stack and the
 * AES unit. */
bool mqavr_scheme_public_key(const mqavr_secret_key *key, mqavr_key_writer *write, void *context,
                             mqavr_sign_workspace *workspace);
#endif

#endif
