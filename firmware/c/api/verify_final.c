/* Verification with the public key in flash. streamed_key.c has the other kind. */
#include "mqavr.h"

#if MQAVR_SIGNATURE_STREAMED

_Static_assert(MQAVR_SALT_BYTES == 0, "the salt would arrive after it is needed");

mqavr_status mqavr_verify_final(const mqavr_reader *signature, mqavr_message *message,
                                const mqavr_public_key *key, mqavr_verify_workspace *workspace)
{
    mqavr_digest(message, NULL);
    return mqavr_verify_digest(NULL, message, key->flash, signature, workspace);
}

#elif !MQAVR_KEY_STREAMED

mqavr_status mqavr_verify_final(const uint8_t *signature, mqavr_message *message,
                                const mqavr_public_key *key, mqavr_verify_workspace *workspace)
{
    mqavr_digest(message, signature + MQAVR_SIGNATURE_BYTES - MQAVR_SALT_BYTES);
    return mqavr_verify_digest(signature, message, key->flash, NULL, workspace);
}

#endif
