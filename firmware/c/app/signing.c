/* Signing with the session's key or the provisioned one. */
#include <string.h>

#include "app/commands.h"
#include "app/counter.h"
#include "app/keystore.h"
#include "app/slots.h"
#include "hal/stopwatch.h"
#include "kernels/secrets.h"

#if MQAVR_CAN_SIGN

_Static_assert(RANDOM_BYTES + MQAVR_SALT_BYTES + 15 <= PAYLOAD_BYTES, "no room for the salt");

reply_status signing_key(mqavr_secret_key *key, bool provisioned)
{
    if (!provisioned) {
        if (!session_has_key)
            return STATUS_NO_KEY;
        *key = session_key;
        return key->flash == 0 || slot_is_whole(SLOT_SESSION, NULL) ? STATUS_OK
                                                                    : STATUS_KEY_DAMAGED;
    }

    reply_status status = keystore_status();
    if (status != STATUS_OK)
        return status;
    const key_record *record = keystore_record();
    memcpy(key->seed, record->seed, sizeof key->seed);
    key->flash = 0;
    if (record->first_page != 0 && slot_is_whole(SLOT_PROVISIONED, record->key_id))
        key->flash = slot_address(SLOT_PROVISIONED);
    return key->flash == 0 && SECRET_NEEDS_FLASH ? STATUS_KEY_DAMAGED : STATUS_OK;
}

reply_status signing_status(mqavr_status status)
{
    if (status == MQAVR_OK)
        return STATUS_OK;
    return status == MQAVR_SIGN_FAILED ? STATUS_SIGN_FAILED : STATUS_FAULT;
}

static const uint8_t *choose_salt(request *received, uint32_t counter)
{
    uint8_t *salt = received->payload;

    if (received->command == COMMAND_SIGN_PROVISIONED) {
        salt += RANDOM_BYTES;
        keystore_expand(salt, (MQAVR_SALT_BYTES + 15) / 16, PURPOSE_SALT, counter,
                        received->payload);
        mqavr_declassify(salt, MQAVR_SALT_BYTES);
    }
    return salt;
}

void signing_start(request *received, uint32_t counter)
{
    message_finish(choose_salt(received, counter));
}

/* After a failure the buffer is both wiped and withheld, each on its own reading of the outcome,
 * so that one skipped instruction cannot release it. */
reply_status signing_release(bool online)
{
    reply.work.core_cycles += stopwatch_take();
    if (reply.work.outcome != MQAVR_OK)
        mqavr_wipe(reply.work.signature, sizeof reply.work.signature);
    reply_status status = signing_status(reply.work.outcome);
    if (status == STATUS_OK) {
        reply.work.online = online;
        reply_length = WORK_REPORT_BYTES + MQAVR_SIGNATURE_BYTES;
    }
    return status;
}

static NOINLINE void sign_counted(const mqavr_secret_key *key)
{
    mqavr_sign_workspace workspace;
#if MQAVR_HARDENED
    mqavr_secret_key same_key;

    if (signing_key(&same_key, link_request()->command == COMMAND_SIGN_PROVISIONED) != STATUS_OK)
        return;
#endif

    board_mask_interrupts();
    STOPWATCH_RUN();
#if MQAVR_HARDENED
    mqavr_status status =
        mqavr_sign_twice(reply.work.signature, &message, key, &same_key, &workspace);
#else
    mqavr_status status = mqavr_sign_digest(reply.work.signature, &message, key, &workspace);
#endif
    STOPWATCH_HALT();
    reply.work.outcome = status;
}

/* Both of the library's runs took the salt from one pointer, which might have shown any memory. */
static NOINLINE void check_salt(uint32_t counter)
{
    const uint8_t *salt = reply.work.signature + MQAVR_SIGNATURE_BYTES - MQAVR_SALT_BYTES;

    if (memcmp(salt, choose_salt(link_request(), counter), MQAVR_SALT_BYTES) != 0)
        reply.work.outcome = MQAVR_FAULT;
}

NOINLINE reply_status command_sign(request *received)
{
    bool provisioned = received->command == COMMAND_SIGN_PROVISIONED;
    mqavr_secret_key key;
    uint32_t counter = 0;

    if (!message_is_open)
        return STATUS_BAD_REQUEST;
    reply_status status = signing_key(&key, provisioned);
    if (status != STATUS_OK)
        return status;
    if (provisioned && (counter = counter_advance()) == 0)
        return STATUS_NO_COUNTER;
    signing_start(received, counter);
    sign_counted(&key);
    board_unmask_interrupts();
    if (MQAVR_HARDENED)
        check_salt(counter);
    return signing_release(false);
}

#endif
