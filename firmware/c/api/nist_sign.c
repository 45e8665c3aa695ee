/* Apart from nist_open.c, so that a verifier need not define randombytes. */
#include <string.h>

#include "mqavr.h"

#if MQAVR_NIST_NAMES && MQAVR_CAN_SIGN

static bool random_salt(void *context, uint8_t *salt, uint8_t length)
{
    (void)context;
    return randombytes(salt, length) == 0;
}

int mqavr_crypto_sign_signature(unsigned char *sig, size_t *siglen, const unsigned char *m,
                                size_t mlen, const unsigned char *sk)
{
    mqavr_secret_key key = {.flash = 0};
    mqavr_message message;
    mqavr_sign_workspace workspace;

    memcpy(key.seed, sk, MQAVR_NIST_SECRET_BYTES);
    mqavr_init(&message);
    mqavr_update(&message, m, mlen);
    mqavr_status status = mqavr_sign_final(sig, &message, &key, random_salt, NULL, &workspace);
    mqavr_wipe(&key, sizeof key);
    *siglen = status == MQAVR_OK ? MQAVR_SIGNATURE_BYTES : 0;
    return status == MQAVR_OK ? 0 : -1;
}

int mqavr_crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                      unsigned long long mlen, const unsigned char *sk)
{
    size_t siglen;

    *smlen = 0;
    if (mlen > SIZE_MAX - MQAVR_SIGNATURE_BYTES) {
        return -1;
    }
    unsigned char *text = MQAVR_NIST_SIGNATURE_FIRST ? sm + MQAVR_SIGNATURE_BYTES : sm;
    unsigned char *sig = MQAVR_NIST_SIGNATURE_FIRST ? sm : sm + mlen;

    memmove(text, m, mlen);
    if (mqavr_crypto_sign_signature(sig, &siglen, text, mlen, sk) != 0) {
        return -1;
    }
    *smlen = (size_t)mlen + siglen;
    return 0;
}

#endif
