/* A flow meter with a valve. It signs its readings, obeys only signed commands, and does both in
 * steps between the beats of its 10 ms control loop.
 *
 * Requests come on the serial line, after a silence. `R` and a 16-byte challenge get a report and
 * its signature; the challenge keeps an old report from being passed off as new. `C`, a command and
 * its signature get one byte: 1 if it was obeyed. */
#include <string.h>

#include "board.h"
#include "sensor_key.h"
#include "vendor_key.h"

#define SILENCE_BEATS 10
#define HISTORY_BEATS 2560

typedef struct {
    uint8_t challenge[16];
    uint32_t start; /* counts the resets */
    uint32_t beats;
    uint32_t pulses;
    uint32_t last_command;
    uint16_t flow; /* pulses in the last HISTORY_BEATS */
    uint16_t limit;
    uint8_t missed_beats;
} report;

/* It holds only during this start of the sensor, and only once. */
typedef struct {
    uint32_t start;
    uint32_t number;
    uint16_t limit; /* the valve closes at this flow */
} command;

/* The application's own 3 KB. */
static uint8_t history[HISTORY_BEATS];
static union {
    uint8_t bytes[256];
    struct __attribute__((packed)) {
        uint8_t kind;
        command order;
        uint8_t signature[VENDOR_SIGNATURE_BYTES];
    };
} inbox;
static union {
    uint8_t bytes[256];
    struct {
        report reading;
        uint8_t signature[SENSOR_SIGNATURE_BYTES];
    };
} outbox;

/* One job runs at a time, so the two share their memory. */
static union {
    struct {
        sensor_job job;
        sensor_message message;
        sensor_secret_key key;
    } signing;
    struct {
        vendor_job job;
        vendor_message message;
        vendor_public_key key;
    } verifying;
} work;

static report state = {.limit = 100};
static enum { LISTENING, SIGNING, VERIFYING, SENDING } activity;
static uint8_t sent, to_send;
static volatile uint8_t beats_due, silence, received;
static volatile bool request_is_whole;

/* ---- Interrupts. During a step their frames lie on the job's stack. ---- */

void on_beat(void)
{
    beats_due++;
    if (silence < SILENCE_BEATS)
        silence++;
}

/* A silence starts a request afresh, so that a stray byte spoils only one. */
void on_byte(uint8_t byte)
{
    if (request_is_whole)
        return;
    if (silence == SILENCE_BEATS)
        received = 0;
    silence = 0;
    inbox.bytes[received++] = byte;
    uint8_t due = inbox.kind == 'R' ? sizeof state.challenge : sizeof(command) + sizeof inbox.signature;
    request_is_whole = received == 1 + due;
}

/* ---- The control loop ---- */

static __attribute__((noinline)) void control(void)
{
    static uint16_t oldest;
    static bool was_closed;
    bool closed = board_contact_is_closed();
    uint8_t pulse = closed && !was_closed;

    was_closed = closed;
    state.beats++;
    state.pulses += pulse;
    state.flow += pulse - history[oldest];
    history[oldest] = pulse;
    if (++oldest == HISTORY_BEATS)
        oldest = 0;
    board_set_valve(state.flow < state.limit);
}

/* ---- Signing and verifying ---- */

/* Counts this start in EEPROM. The count is inverted, so that a blank EEPROM holds 0. It goes over
 * the older of two copies, so a power cut now cannot bring back one that was used. */
static uint32_t count_start(void)
{
    const uint8_t second_page = 32;
    uint32_t first = ~board_read_eeprom(0), second = ~board_read_eeprom(second_page);
    uint32_t start = (first > second ? first : second) + 1;

    board_write_eeprom(second < first ? second_page : 0, ~start);
    return start;
}

/* A salt may be predictable, but should never repeat. These two numbers together do not, as long
 * as the EEPROM is not erased. */
static bool next_salt(void *context, uint8_t *salt, uint8_t length)
{
    static uint32_t signatures;
    const uint32_t counts[] = {state.start, ++signatures};

    (void)context;
    memset(salt, 0, length);
    memcpy(salt, counts, sizeof counts);
    return true;
}

static void start_signing(void)
{
    outbox.reading = state;
    memcpy(outbox.reading.challenge, inbox.bytes + 1, sizeof state.challenge);
    sensor_load_secret_key(&work.signing.key);
    sensor_init(&work.signing.message);
    sensor_update(&work.signing.message, outbox.bytes, sizeof(report));
    sensor_start_sign(&work.signing.job, outbox.signature, &work.signing.message,
                      &work.signing.key, next_salt, NULL);
    activity = SIGNING;
}

static void start_verifying(void)
{
    vendor_load_public_key(&work.verifying.key);
    vendor_init(&work.verifying.message);
    vendor_update(&work.verifying.message, inbox.bytes + 1, sizeof(command));
    vendor_start_verify(&work.verifying.job, inbox.signature, &work.verifying.message,
                        &work.verifying.key);
    activity = VERIFYING;
}

static bool obey(void)
{
    if (inbox.order.start != state.start || inbox.order.number <= state.last_command)
        return false;
    state.last_command = inbox.order.number;
    state.limit = inbox.order.limit;
    return true;
}

static void answer(uint8_t length)
{
    sent = 0;
    to_send = length;
    activity = SENDING;
}

/* Takes at most SENSOR_MAX_GAP_CYCLES and a little: about 1 ms. */
static void serve_a_little(void)
{
    uint8_t status;

    switch (activity) {
    case LISTENING:
        if (!request_is_whole) /* read once, as an interrupt sets it */
            break;
        if (inbox.kind == 'R')
            start_signing();
        else
            start_verifying();
        break;
    case SIGNING:
        if ((status = sensor_step(&work.signing.job)) != SENSOR_BUSY) {
            sensor_wipe(&work.signing.key, sizeof work.signing.key);
            answer(status == SENSOR_OK ? sizeof(report) + sizeof outbox.signature : 0);
        }
        break;
    case VERIFYING:
        if ((status = vendor_step(&work.verifying.job)) != VENDOR_BUSY) {
            outbox.bytes[0] = status == VENDOR_OK && obey();
            answer(1);
        }
        break;
    case SENDING:
        if (sent < to_send) {
            sent += board_send(outbox.bytes[sent]);
        } else {
            received = 0;
            request_is_whole = false;
            activity = LISTENING;
        }
        break;
    }
}

int main(void)
{
    state.start = count_start();
    board_start();
    for (uint8_t beats_done = 0;;) {
        uint8_t waiting = beats_due - beats_done;

        if (waiting == 0) {
            serve_a_little();
        } else {
            if (waiting > 1 && state.missed_beats < UINT8_MAX)
                state.missed_beats++;
            beats_done++;
            control();
        }
    }
}
