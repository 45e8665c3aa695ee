#include <string.h>

#include "core/placement.h"

int mqavr_nist_verify(const unsigned char *sig, size_t siglen, const unsigned char *m, size_t mlen,
                      const mqavr_public_key *pk)
{
    mqavr_message message;
    mqavr_verify_workspace workspace;

    NEEDS_STACK(mqavr_crypto_verify_stack);
    if (siglen != MQAVR_SIGNATURE_BYTES) {
        return -1;
    }
    mqavr_init_verify(&message);
    mqavr_update(&message, m, mlen);
    return mqavr_verify_final(sig, &message, pk, &workspace) == MQAVR_OK ? 0 : -1;
}

int mqavr_nist_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                    unsigned long long smlen, const mqavr_public_key *pk)
{
    *mlen = 0;
    if (smlen > SIZE_MAX) {
        return -1;
    }
    size_t whole = (size_t)smlen;
    size_t length = 0;

    /* An empty buffer may be a null pointer, which takes no offset and no memmove. */
    if (whole >= MQAVR_SIGNATURE_BYTES) {
        length = whole - MQAVR_SIGNATURE_BYTES;
        const unsigned char *text = MQAVR_NIST_SIGNATURE_FIRST ? sm + MQAVR_SIGNATURE_BYTES : sm;
        const unsigned char *sig = MQAVR_NIST_SIGNATURE_FIRST ? sm : sm + length;

        if (mqavr_nist_verify(sig, MQAVR_SIGNATURE_BYTES, text, length, pk) == 0) {
            if (length > 0) {
                memmove(m, text, length);
            }
            *mlen = length;
            return 0;
        }
    }
    /* A caller that ignores the result must not find the message, even if it opens in place. */
    mqavr_wipe(m, m == sm ? whole : length);
    return -1;
}
