/* Signing: the retries, and what must happen before a signature leaves the library. */
#include "kernels/aes.h"
#include "schemes/scheme.h"
#include "kernels/secrets.h"

#if MQAVR_CAN_SIGN

#define ALWAYS_INLINE inline __attribute__((always_inline))

static ALWAYS_INLINE mqavr_status sign(uint8_t *signature, const mq_message *message,
                                       const mqavr_secret_key *key, mqavr_sign_workspace *workspace)
{
    mqavr_status status = MQAVR_OK;
    uint8_t attempt = 0;

    while (!mqavr_scheme_sign_attempt(signature, message, key, attempt, workspace)) {
        if (++attempt == 0) {
            status = MQAVR_SIGN_FAILED;
            break;
        }
    }
    mqavr_wipe(workspace, sizeof *workspace);
    mqavr_aes_wipe();
    return status;
}

static ALWAYS_INLINE mqavr_status release(uint8_t *signature, mqavr_status status)
{
    if (status != MQAVR_OK)
        mqavr_wipe(signature, MQAVR_SIGNATURE_BYTES);
    mqavr_declassify(signature, MQAVR_SIGNATURE_BYTES);
    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
    return status;
}

#if MQAVR_HARDENED

static __attribute__((noinline)) mqavr_status sign_copy(uint8_t *signature,
                                                        const mqavr_message *message, uint8_t copy,
                                                        const mqavr_secret_key *key,
                                                        mqavr_sign_workspace *workspace)
{
    mq_clear_fixed_registers();
    if (message->digested[copy] != MQAVR_OK)
        return MQAVR_FAULT;
    return sign(signature, &message->copies[copy], key, workspace);
}

mqavr_status mqavr_sign_twice(uint8_t *signature, const mqavr_message *message,
                              const mqavr_secret_key *key, const mqavr_secret_key *same_key,
                              mqavr_sign_workspace *workspace)
{
    uint8_t check[MQAVR_SIGNATURE_BYTES];
    mqavr_status status = sign_copy(signature, message, 0, key, workspace);
    uint8_t difference = status ^ sign_copy(check, message, 1, same_key, workspace);

    for (uint16_t i = 0; i < sizeof check; i++)
        difference |= signature[i] ^ check[i];
    mqavr_wipe(check, sizeof check);
    difference |= mqavr_table_damage();
    mqavr_declassify(&difference, 1);
    return release(signature, difference ? MQAVR_FAULT : status);
}

mqavr_status mqavr_sign_digest(uint8_t *signature, const mqavr_message *message,
                               const mqavr_secret_key *key, mqavr_sign_workspace *workspace)
{
    /* Volatile, so that no one instruction makes both pointers. */
    const mqavr_secret_key *volatile same_key = key;

    return mqavr_sign_twice(signature, message, key, same_key, workspace);
}

#else

mqavr_status mqavr_sign_digest(uint8_t *signature, const mqavr_message *message,
                               const mqavr_secret_key *key, mqavr_sign_workspace *workspace)
{
    return release(signature, sign(signature, message->copies, key, workspace));
}

#endif
#endif
