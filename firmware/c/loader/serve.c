/* The loader's commands. Sessions and repeats work as in docs/protocol.md, with a window of one;
 * host/loader/protocol.py is the other side. */
#include "loader/serve.h"

#include <avr/io.h>
#include <string.h>

#include "loader/line.h"
#include "loader/receive.h"
#include "loader/state.h"

enum {
    COMMAND_HELLO = 1,
    COMMAND_DESCRIBE = 0xC0,
    COMMAND_BEGIN,
    COMMAND_DATA,
    COMMAND_KEEP,
    COMMAND_START,
};
enum { STATUS_OK, STATUS_BAD_FRAME = 2, STATUS_NO_SESSION, STATUS_UNSUPPORTED = 5 };

typedef struct {
    uint8_t version;
    uint8_t token[4];
    uint8_t payload_bytes, window, hardened, flash_writable;
    uint32_t baud;
    char names[48];
} hello;

typedef struct {
    image_kind kind;
    uint32_t floor;
    uint8_t key_hash[HASH_BYTES];
} description;

static frame request, reply, complaint;

static void greet(void)
{
    static const char names[] = "loader\0" BOARD_NAME;
    hello *own = (hello *)reply.payload;

    memset(own, 0, sizeof *own);
    own->version = 1;
    memcpy(own->token, request.payload + 1, sizeof own->token);
    own->payload_bytes = PAYLOAD_BYTES;
    own->window = own->hardened = own->flash_writable = 1;
    own->baud = BOARD_BAUD;
    memcpy(own->names, names, sizeof names);
    reply.length = sizeof *own;
}

static void describe(void)
{
    description *own = (description *)reply.payload;

    own->kind = own_kind;
    own->floor = state.floor;
    memcpy(own->key_hash, state.key_hash, HASH_BYTES);
    reply.length = sizeof *own;
}

static void execute(void)
{
    reply.sequence = request.sequence;
    reply.code = STATUS_OK;
    reply.length = 0;
    if (request.code == COMMAND_HELLO && request.length == 5) {
        greet();
    } else if (request.code == COMMAND_DESCRIBE) {
        describe();
    } else if (request.code != COMMAND_START) {
        uint32_t crc;

        memcpy(&crc, request.payload, sizeof crc);
        if (request.code == COMMAND_BEGIN && request.length == sizeof(image_header))
            receive_header((const image_header *)request.payload);
        else if (request.code == COMMAND_DATA)
            receive_bytes(request.payload, request.length);
        else if (request.code == COMMAND_KEEP && request.length == sizeof crc)
            receive_kept_page(crc);
        else
            reply.code = STATUS_UNSUPPORTED;
        memcpy(reply.payload, &progress, sizeof progress);
        reply.length = sizeof progress;
    }
}

static void complain(uint8_t sequence, uint8_t status)
{
    complaint.sequence = sequence;
    complaint.code = status;
    line_send(&complaint);
}

void serve(bool has_application)
{
    bool in_session = false;

#ifdef BOARD_LED_PIN
    BOARD_LED_PORT.DIRSET = 1 << BOARD_LED_PIN; /* low, so lit */
#endif
    line_open();
    for (;;) {
        line_event event = line_receive(&request);

        if (event == LINE_SILENT) {
            if (has_application || progress.outcome == OUTCOME_INSTALLED)
                return;
        } else if (event == LINE_DAMAGED) {
            complain(reply.sequence, STATUS_BAD_FRAME);
        } else if (request.code == COMMAND_HELLO ||
                   (in_session && request.sequence == (uint8_t)(reply.sequence + 1))) {
            in_session = true;
            execute();
            line_send(&reply);
            if (request.code == COMMAND_START) {
                line_drain();
                return;
            }
        } else if (in_session) {
            line_send(&reply);
        } else {
            complain(request.sequence, STATUS_NO_SESSION);
        }
    }
}
