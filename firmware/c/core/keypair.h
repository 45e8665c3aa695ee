/* What a scheme implements if the chip can compute its public key from the seed. */
#ifndef MQAVR_KEYPAIR_H
#define MQAVR_KEYPAIR_H

#include <stdbool.h>

#include "mqavr.h"
#include "schemes/scheme.h"

#ifndef MQAVR_CAN_MAKE_KEYS
#if MQAVR_CAN_SIGN && MQ_OFFERS_KEYPAIR
#define MQAVR_CAN_MAKE_KEYS 1
#else
#define MQAVR_CAN_MAKE_KEYS 0
#endif
#define MQAVR_WRITE_STOPPED 0x07
typedef bool mqavr_key_writer(void *context, const uint8_t *data, uint16_t length);
#if MQAVR_CAN_MAKE_KEYS
mqavr_status mqavr_write_public_key(const mqavr_secret_key *key, mqavr_key_writer *write,
                                    void *context, mqavr_sign_workspace *workspace);
#endif
#endif
#ifndef MQAVR_NIST_SECRET_BYTES
#define MQAVR_NIST_SECRET_BYTES MQAVR_SEED_BYTES
#endif

#if MQAVR_CAN_MAKE_KEYS
/* Hands the key to `write` in order, in the submission's compact form. Each piece is final and
 * declassified: a partial sum could give the secret away. Returns false as soon as `write` does.
 * The caller wipes the workspace, the stack and the AES unit. */
bool mqavr_scheme_public_key(const mqavr_secret_key *key, mqavr_key_writer *write, void *context,
                             mqavr_sign_workspace *workspace);
#endif

#endif
