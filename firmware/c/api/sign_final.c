#include "mqavr.h"

#if MQAVR_CAN_SIGN

mqavr_status mqavr_sign_final(uint8_t *signature, mqavr_message *message,
                              const mqavr_secret_key *key, mqavr_salt_source *source,
                              void *context, mqavr_sign_workspace *workspace)
{
    uint8_t *salt = signature + MQAVR_SIGNATURE_BYTES - MQAVR_SALT_BYTES;
    mqavr_status status = MQAVR_NO_SALT;

    if (MQAVR_SALT_BYTES == 0 || (source != NULL && source(context, salt, MQAVR_SALT_BYTES))) {
        mqavr_digest(message, salt);
        status = mqavr_sign_digest(signature, message, key, workspace);
    }
    if (status != MQAVR_OK) {
        mqavr_wipe(signature, MQAVR_SIGNATURE_BYTES);
    }
    return status;
}

#endif
