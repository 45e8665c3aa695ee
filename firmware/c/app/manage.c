#include "app/manage.h"

#include "app/build.h"
#include "app/features.h"
#include "app/idle.h"
#include "app/keypair.h"
#include "app/keys.h"
#include "app/pin.h"
#include "app/selftest.h"
#include "app/session.h"
#include "app/slots.h"

reply_status command_manage(const request *received)
{
    const void *payload = received->payload;
    uint8_t length = payload_length(received);

    switch (received->command) {
    case COMMAND_HELLO:
        return command_hello(received);
    case COMMAND_BYE:
        session_end();
        return STATUS_OK;
    case COMMAND_INFO:
        return command_info();
    case COMMAND_BUILD:
        return command_build();
#if BOARD_RATE_COUNT > 1
    case COMMAND_SET_RATE:
        return length > 0 ? command_set_rate(received->payload[0]) : STATUS_BAD_REQUEST;
#endif
    case COMMAND_SLOT_OPEN:
        return command_slot_open(payload);
    case COMMAND_SLOT_WRITE:
        return slot_write(payload, length);
    case COMMAND_SLOT_CLOSE:
        return slot_close(payload);
    case COMMAND_ERASE:
        return command_erase();
    case COMMAND_PIN_STATE:
        return command_pin_state(received);
    case COMMAND_PIN_TRY:
        return command_pin_try();
    case COMMAND_PIN_PROOF:
        return command_pin_proof(payload);
    case COMMAND_PIN_POLICY:
        return command_pin_policy(received->payload[0]);
#if MQAVR_CAN_SIGN
    case COMMAND_LOAD_SEED:
        return command_load_seed(payload);
    case COMMAND_PROVISION:
        return command_provision(payload, ORIGIN_BROUGHT);
#endif
#if MQAVR_CAN_DERIVE
    case COMMAND_DERIVE:
        return command_derive(received->payload[0], received->payload + 1);
#endif
#if APP_MAKES_KEYS
    case COMMAND_NEW_SEED:
        return command_new_seed(payload);
    case COMMAND_PUBLIC_KEY:
        return command_public_key(received->payload[0]);
    case COMMAND_KEEP_SEED:
        return command_keep_seed(payload);
#endif
#if APP_EXTRAS
    case COMMAND_SELFTEST:
        return command_selftest(received);
#endif
    default:
        return STATUS_UNSUPPORTED;
    }
}
