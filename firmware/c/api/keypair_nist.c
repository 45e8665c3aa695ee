/* Apart from keypair.c, so that its callers need not define randombytes. */
#include <string.h>

#include "schemes/keypair.h"

#if MQAVR_NIST_KEYPAIR

static bool append(void *context, const uint8_t *data, uint16_t length)
{
    uint8_t **end = context;

    memcpy(*end, data, length);
    *end += length;
    return true;
}

int mqavr_crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
    mqavr_secret_key key = {.flash = 0};
    mqavr_sign_workspace workspace;

    if (randombytes(sk, MQAVR_NIST_SECRET_BYTES) != 0) {
        mqavr_wipe(sk, MQAVR_NIST_SECRET_BYTES);
        return -1;
    }
    memcpy(key.seed, sk, MQAVR_NIST_SECRET_BYTES);
    mqavr_write_public_key(&key, append, &pk, &workspace);
    mqavr_wipe(&key, sizeof key);
    return 0;
}

#endif
