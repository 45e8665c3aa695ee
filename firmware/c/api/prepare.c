/* Offline/online signing: the retries, and the rule that a prepared state signs once. */
#include "kernels/aes.h"
#include "schemes/scheme.h"
#include "kernels/secrets.h"

#if MQAVR_CAN_PREPARE

mqavr_status mqavr_prepare(mqavr_prepared *prepared, const mqavr_secret_key *key,
                           const uint8_t nonce[32])
{
    mqavr_status status = MQAVR_OK;
    uint8_t attempt = 0;

    prepared->status = MQAVR_NOT_PREPARED;
    while (!mqavr_scheme_prepare_attempt(&prepared->state, key, nonce, attempt)) {
        if (++attempt == 0) {
            mqavr_wipe(prepared, sizeof *prepared);
            status = MQAVR_SIGN_FAILED;
            break;
        }
    }
    prepared->status = status;
    mqavr_aes_wipe();
    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
    return status;
}

mqavr_status mqavr_sign_prepared(uint8_t *signature, const mqavr_message *message,
                                 mqavr_prepared *prepared)
{
    if (prepared->status != MQAVR_OK)
        return MQAVR_NOT_PREPARED;
    /* Spent before it is used, in case a reset cuts this call short. */
    prepared->status = MQAVR_NOT_PREPARED;
    mqavr_scheme_sign_prepared(signature, message->copies, &prepared->state);
    mqavr_wipe(prepared, sizeof *prepared);
    mqavr_aes_wipe();
    mqavr_declassify(signature, MQAVR_SIGNATURE_BYTES);
    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
    return MQAVR_OK;
}

#endif
