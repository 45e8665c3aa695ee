/* Offline/online signing.
 *
 * The prepared state is too large to sit beside another workspace. It lives in the frame of
 * command_prepare, which serves requests itself until one needs the memory or changes a key. */
#include <string.h>

#include "app/commands.h"
#include "app/counter.h"
#include "app/keystore.h"
#include "hal/stopwatch.h"
#include "hal/uart.h"

bool prepared_is_ready;

#if MQAVR_CAN_PREPARE

typedef struct {
    bool provisioned;
    bool refill;
    uint32_t counter;            /* committed for this state, and so for its one signature */
    uint8_t random[NONCE_BYTES]; /* from the host: the whole nonce for a session's key */
    mqavr_prepared state;
} preparation;

static reply_status fresh_nonce(preparation *work, uint8_t nonce[NONCE_BYTES])
{
    /* An image file can be written to one chip twice, and the counter would start again. */
    if (keystore_record()->from_file)
        return STATUS_KEY_FROM_FILE;
    work->counter = counter_advance();
    if (work->counter == 0)
        return STATUS_NO_COUNTER;
    keystore_expand(nonce, NONCE_BYTES / 16, PURPOSE_NONCE, work->counter, work->random);
    return STATUS_OK;
}

/* A refill is not counted, so that a request can arrive meanwhile. */
static NOINLINE reply_status prepare(preparation *work, bool counted)
{
    mqavr_secret_key key;
    uint8_t nonce[NONCE_BYTES];

    memcpy(nonce, work->random, sizeof nonce);
    reply_status status = signing_key(&key, work->provisioned);
    if (status == STATUS_OK && work->provisioned)
        status = fresh_nonce(work, nonce);
    if (status != STATUS_OK)
        return status;
    if (counted) {
        board_mask_interrupts();
        STOPWATCH_RUN();
    }
    mqavr_status outcome = mqavr_prepare(&work->state, &key, nonce);
    STOPWATCH_HALT();
    board_unmask_interrupts();
    prepared_is_ready = outcome == MQAVR_OK;
    return signing_status(outcome);
}

static NOINLINE reply_status sign_online(preparation *work, request *received)
{
    prepared_is_ready = false;
    memcpy(work->random, received->payload, RANDOM_BYTES);
    signing_start(received, work->counter);
    board_mask_interrupts();
    STOPWATCH_RUN();
    mqavr_status status = mqavr_sign_prepared(reply.work.signature, &message, &work->state);
    STOPWATCH_HALT();
    reply.work.outcome = status;
    board_unmask_interrupts();
    return signing_release(true);
}

static bool leaves_state_alone(const preparation *work, uint8_t command)
{
    if (command == COMMAND_HELLO || command == COMMAND_BYE)
        return work->provisioned;
    return command == COMMAND_INFO || command == COMMAND_MESSAGE_START ||
           command == COMMAND_MESSAGE_MORE;
}

static bool can_sign(const preparation *work, const request *received)
{
    if (!message_is_open || !command_is_well_formed(received))
        return false;
    if (!work->provisioned)
        return received->command == COMMAND_SIGN;
    return received->command == COMMAND_SIGN_PROVISIONED && keystore_status() == STATUS_OK;
}

NOINLINE reply_status command_prepare(request *received)
{
    preparation work;

    work.state.status = MQAVR_NOT_PREPARED;
    work.provisioned = received->command == COMMAND_PREPARE_PROVISIONED;
    work.refill = work.provisioned && received->payload[offsetof(prepare_request, refill)];
    work.counter = 0;
    memcpy(work.random, received->payload, sizeof work.random);
    reply_status status = prepare(&work, true);
    reply.cycles += stopwatch_take();
    if (status != STATUS_OK)
        return status;
    reply_length = sizeof reply.cycles;
    command_finish(STATUS_OK);

    while (prepared_is_ready) {
        received = link_request();
        if (leaves_state_alone(&work, received->command)) {
            command_serve();
        } else if (can_sign(&work, received)) {
            command_begin(received);
            status = sign_online(&work, received);
            command_finish(status);
            if (work.refill && status == STATUS_OK) {
                uart_drain();
                prepare(&work, false);
                scrub_stack();
            }
        } else {
            prepared_is_ready = false;
        }
    }
    mqavr_wipe(&work, sizeof work);
    return STATUS_DEFERRED;
}

#endif
