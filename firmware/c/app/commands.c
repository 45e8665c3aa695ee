/* Checks a request's length and hands it to its handler. */
#include "app/commands.h"

#include <string.h>

#include "app/slots.h"

#define ANY_LENGTH 0xFF

static uint8_t expected_length(uint8_t command)
{
    switch (command) {
    case COMMAND_VERIFY:
        return sizeof(verify_request);
    case COMMAND_SIGN:
        return MQAVR_SALT_BYTES;
    case COMMAND_SIGN_PROVISIONED:
        return RANDOM_BYTES;
    case COMMAND_PREPARE:
        return NONCE_BYTES;
    case COMMAND_PREPARE_PROVISIONED:
        return sizeof(prepare_request);
    default:
        return ANY_LENGTH;
    }
}

bool command_is_well_formed(const request *received)
{
    uint8_t expected = expected_length(received->command);
    return expected == ANY_LENGTH || expected == payload_length(received);
}

static reply_status dispatch(request *received)
{
    const void *payload = received->payload;

    switch (received->command) {
    case COMMAND_MESSAGE_START:
    case COMMAND_MESSAGE_MORE:
        return command_message(received);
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
#if MQAVR_CAN_PREPARE
    case COMMAND_PREPARE:
    case COMMAND_PREPARE_PROVISIONED:
        return command_prepare(received);
#endif
    default:
        return command_manage(received);
    }
}

void command_begin(const request *received)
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
}

void command_finish(reply_status status)
{
    /* Message frames hold no secret, and must keep up with the line. */
    if (link_request()->command != COMMAND_MESSAGE_MORE)
        scrub_stack();
    board_led(false);
    link_reply(status);
}

void command_serve(void)
{
    request *received = link_request();

    command_begin(received);
    reply_status status = STATUS_BAD_REQUEST;
    if (command_is_well_formed(received))
        status = dispatch(received);
    if (status != STATUS_DEFERRED)
        command_finish(status);
}

__attribute__((weak)) reply_status command_manage(const request *received)
{
    const void *payload = received->payload;
    uint8_t length = payload_length(received);

    switch (received->command) {
    case COMMAND_HELLO:
        return command_hello(received);
    case COMMAND_BYE:
        if (length != 0)
            return STATUS_BAD_REQUEST;
        session_end();
        return STATUS_OK;
    case COMMAND_INFO:
        return length == 0 ? command_info() : STATUS_BAD_REQUEST;
    case COMMAND_SLOT_OPEN:
        return length == sizeof(slot_header) ? command_slot_open(payload) : STATUS_BAD_REQUEST;
    case COMMAND_SLOT_WRITE:
        return slot_write(payload, length);
    case COMMAND_SLOT_CLOSE:
        return length == sizeof(slot_header) ? slot_close(payload) : STATUS_BAD_REQUEST;
    case COMMAND_ERASE:
        return length == 0 ? command_erase() : STATUS_BAD_REQUEST;
#if MQAVR_CAN_SIGN
    case COMMAND_LOAD_SEED:
        return length == sizeof(seed_request) ? command_load_seed(payload) : STATUS_BAD_REQUEST;
    case COMMAND_PROVISION:
        return length == sizeof(provision_request) ? command_provision(payload)
                                                   : STATUS_BAD_REQUEST;
#endif
#if MQAVR_CAN_DERIVE
    case COMMAND_DERIVE:
        if (length != 1 + KEY_ID_BYTES)
            return STATUS_BAD_REQUEST;
        return command_derive(received->payload[0], received->payload + 1);
#endif
    default:
        return STATUS_UNSUPPORTED;
    }
}

__attribute__((weak)) bool session_sleep(void)
{
    board_sleep();
    return false;
}
