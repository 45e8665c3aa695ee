/* Checks a request's length and hands it to its handler. */
#include "app/commands.h"

#include <string.h>

#include "api/twice.h"
#include "app/features.h"
#include "app/held.h"
#include "app/keystore.h"
#include "app/manage.h"
#include "app/message.h"
#include "app/pin.h"
#include "app/prepared.h"
#include "app/selftest.h"
#include "app/signing.h"
#include "app/slots.h"
#include "app/verifying.h"
#include "app/witness.h"

/* For each command: its payload's length plus one, or 0 for any; and whether the PIN guards it. */
#define FIXED(length) ((length) + 1)
#define GUARDED 0x80

static const IN_FLASH uint8_t rules[] = {
    [COMMAND_BYE] = FIXED(0),
    [COMMAND_INFO] = FIXED(0),
    [COMMAND_VERIFY] = FIXED(sizeof(verify_request)),
    [COMMAND_SIGN] = FIXED(MQAVR_SALT_BYTES) | GUARDED,
    [COMMAND_SIGN_PROVISIONED] = FIXED(RANDOM_BYTES) | GUARDED,
    [COMMAND_PREPARE] = FIXED(NONCE_BYTES) | GUARDED,
    [COMMAND_PREPARE_PROVISIONED] = FIXED(sizeof(prepare_request)) | GUARDED,
    [COMMAND_LOAD_SEED] = FIXED(sizeof(seed_request)),
    [COMMAND_SLOT_OPEN] = FIXED(sizeof(slot_header)),
    [COMMAND_SLOT_CLOSE] = FIXED(sizeof(slot_header)),
    [COMMAND_DERIVE] = FIXED(1 + KEY_ID_BYTES),
    [COMMAND_PROVISION] = FIXED(sizeof(provision_request)) | GUARDED,
    [COMMAND_ERASE] = FIXED(0) | GUARDED,
    [COMMAND_BUILD] = FIXED(0),
#if APP_MAKES_KEYS
    [COMMAND_NEW_SEED] = FIXED(NONCE_BYTES),
    [COMMAND_PUBLIC_KEY] = FIXED(1),
    [COMMAND_KEEP_SEED] = FIXED(sizeof(keep_request)) | GUARDED,
#endif
    [COMMAND_PIN_STATE] = FIXED(RANDOM_BYTES),
    [COMMAND_PIN_PROOF] = FIXED(sizeof(pin_proof)),
    [COMMAND_PIN_POLICY] = FIXED(1) | GUARDED,
    [COMMAND_PIN_TRY] = FIXED(0),
};

/* A request of a fixed length may end in its host's ticket. Anyone can go on with a session whose
 * host has died, but no reply shows the ticket, and the first wrong one ends the session's secrets. */
static reply_status admit(const request *received)
{
    static uint32_t last_ticket;
    uint8_t rule = received->command < sizeof rules ? rules[received->command] : 0;
    uint8_t expected = (rule & ~GUARDED) - 1;
    uint8_t extra = payload_length(received) - expected;
    uint32_t ticket = 0;

    if (rule == 0)
        return STATUS_OK;
    if (extra == TICKET_BYTES)
        memcpy(&ticket, received->payload + expected, sizeof ticket);
    else if (extra != 0)
        return STATUS_BAD_REQUEST;
    if (!session_has_secrets)
        last_ticket = ticket;
    if (ticket == last_ticket)
        return rule & GUARDED ? pin_permits() : STATUS_OK;
    prepared_is_ready = false;
    held_end_session();
    return STATUS_NO_KEY;
}

/* The request goes to its handler only if this returns STATUS_OK. */
static reply_status begin(const request *received)
{
    uint8_t command = received->command;

    board_led(true);
    /* A signature collects in `reply`, and a slot's page in the NVM controller: any other request
     * abandons them. */
    if (command != COMMAND_SIGNATURE && command != COMMAND_VERIFY)
        signature_received = 0;
    if (signature_received == 0)
        memset(&reply, 0, sizeof reply);
    if (command != COMMAND_SLOT_WRITE && command != COMMAND_SLOT_CLOSE)
        slot_abandon();
    pin_follow();
    if (MQAVR_HASHES_TWICE && !witness_request())
        return STATUS_FAULT;
    if (!selftest_permits(command))
        return STATUS_BAD_AES;
    return admit(received);
}

static void finish(reply_status status)
{
    if (MQAVR_HASHES_TWICE)
        status = witness_result(status);
    /* Message frames hold no secret, and must keep up with the line. */
    if (link_request()->command != COMMAND_MESSAGE_MORE)
        scrub_stack();
    board_led(false);
    link_reply(status);
}

#if APP_PREPARES

static bool leaves_prepared(const preparation *work, uint8_t command)
{
    if (command == COMMAND_HELLO || command == COMMAND_BYE)
        return work->provisioned[0];
    return command == COMMAND_INFO || command == COMMAND_BUILD || command == COMMAND_SET_RATE ||
           command == COMMAND_MESSAGE_START || command == COMMAND_MESSAGE_MORE ||
           command == COMMAND_PIN_STATE || command == COMMAND_PIN_TRY ||
           command == COMMAND_PIN_PROOF;
}

static bool signs_with_prepared(const preparation *work, uint8_t command)
{
    if (!message_is_open)
        return false;
    if (!work->provisioned[0])
        return command == COMMAND_SIGN;
    return command == COMMAND_SIGN_PROVISIONED && keystore_status() == STATUS_OK;
}

/* A prepared state is too large to sit beside another workspace. So it lives in this frame, which
 * serves requests itself until one needs the memory or changes a key. */
static NOINLINE reply_status serve_prepared(const request *received)
{
    preparation work;
    reply_status status = pin_permits();

    if (status == STATUS_OK)
        status = prepared_start(&work, received);
    if (status != STATUS_OK)
        return status;
    finish(status);
    while (prepared_is_ready) {
        received = link_request();
        if (leaves_prepared(&work, received->command)) {
            command_serve();
        } else if (signs_with_prepared(&work, received->command)) {
            status = begin(received);
            if (status == STATUS_OK)
                status = pin_permits();
            if (status == STATUS_OK)
                status = prepared_sign(&work, received);
            finish(status);
            if (status == STATUS_OK)
                prepared_refill(&work);
        } else {
            prepared_is_ready = false;
        }
    }
    mqavr_wipe(&work, sizeof work);
    return STATUS_DEFERRED;
}

#endif

static reply_status dispatch(const request *received)
{
    const void *payload = received->payload;

    switch (received->command) {
    case COMMAND_MESSAGE_START:
    case COMMAND_MESSAGE_MORE:
        return message_take(received, 0);
#if MQAVR_CHECKED && !MQAVR_HARDENED
    case COMMAND_HASH_ONCE:
        mqavr_will_not_sign(&message);
        return STATUS_OK;
#endif
    case COMMAND_SIGNATURE:
        return command_signature(received);
    case COMMAND_VERIFY:
        return command_verify(payload);
    case COMMAND_STREAM:
        return STATUS_BAD_REQUEST;
#if MQAVR_CAN_SIGN
    case COMMAND_SIGN:
    case COMMAND_SIGN_PROVISIONED:
        return command_sign(received);
#endif
#if APP_PREPARES
    case COMMAND_PREPARE:
    case COMMAND_PREPARE_PROVISIONED:
        return serve_prepared(received);
#endif
    default:
        return command_manage(received);
    }
}

void command_serve(void)
{
    const request *received = link_request();
    reply_status status = begin(received);

    if (status == STATUS_OK)
        status = dispatch(received);
    if (status != STATUS_DEFERRED)
        finish(status);
}
