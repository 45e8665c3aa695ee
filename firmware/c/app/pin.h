/* The PIN. Each guarded request needs a proof of its own, just before it; docs/protocol.md has the
 * exchange, and host/serial_client/pin_proofs.py is the other side. */
#ifndef APP_PIN_H
#define APP_PIN_H

#include "app/features.h"
#include "app/link.h"

/* A checked build follows each request twice, so that no one fault hides a stranger's request
 * among the owner's. */
#define PIN_FOLLOWERS (MQAVR_CHECKED ? 2 : 1)

void pin_follow_as(uint8_t follower);

/* For every request, before anything can refuse it. */
static inline void pin_follow(void)
{
    pin_follow_as(0);
    if (PIN_FOLLOWERS > 1)
        pin_follow_as(1);
}

/* Whether the open request may use or destroy a key. It may wait for the button. Each guarded
 * handler asks once more, so that no one fault leads past both questions. */
reply_status pin_permits(void);

reply_status command_pin_state(const request *received);
reply_status command_pin_try(void);
reply_status command_pin_proof(const pin_proof *proof);
reply_status command_pin_policy(uint8_t policy);

/* As that command, for a caller that has asked pin_permits. */
reply_status pin_set_policy(uint8_t policy);

#endif
