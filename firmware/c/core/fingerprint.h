/* Authenticates a streamed public key with AES-CMAC (RFC 4493).
 *
 * The MAC key must stay unknown to whoever supplies the stream: with it, a second public key with
 * the same fingerprint is easy to make. */
#ifndef MQAVR_FINGERPRINT_H
#define MQAVR_FINGERPRINT_H

#include <stddef.h>
#include <stdint.h>

#include "mqavr.h"

typedef struct {
    uint8_t key[16];
    uint8_t state[16]; /* the fingerprint, after mqavr_fingerprint_final */
    uint8_t block[16];
    uint8_t filled;
} mqavr_fingerprint;

void mqavr_fingerprint_init(mqavr_fingerprint *fingerprint, const uint8_t key[16]);
void mqavr_fingerprint_update(mqavr_fingerprint *fingerprint, const uint8_t *data, size_t length);

/* Leaves the result in `state`, and wipes the MAC key here and in the AES unit. */
void mqavr_fingerprint_final(mqavr_fingerprint *fingerprint);

/* MQAVR_OK or MQAVR_INVALID, in constant time. Call it twice to withstand a skipped instruction. */
mqavr_status mqavr_fingerprint_compare(const mqavr_fingerprint *fingerprint,
                                       const uint8_t expected[16]);

#endif
