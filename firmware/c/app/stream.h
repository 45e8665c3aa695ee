/* An mqavr_reader that pulls a public key or a signature from the host. */
#ifndef APP_STREAM_H
#define APP_STREAM_H

#include "app/link.h"
#include "core/fingerprint.h"

#define HAS_STREAM (MQAVR_KEY_STREAMED || MQAVR_SIGNATURE_STREAMED)

#if MQAVR_KEY_STREAMED && MQAVR_SIGNATURE_STREAMED
#error "one reader cannot supply both the key and the signature"
#endif

#define STREAM_BUFFER_BYTES \
    (MQAVR_CHUNK_BYTES > 2 * PAYLOAD_BYTES ? MQAVR_CHUNK_BYTES : 2 * PAYLOAD_BYTES)

typedef struct {
    uint8_t *unread;
    uint16_t unread_bytes;
    uint32_t missing_bytes; /* still with the host */
    uint32_t core_cycles;
    reply_status status;
#if MQAVR_KEY_STREAMED
    mqavr_fingerprint fingerprint;
#endif
    uint8_t buffer[STREAM_BUFFER_BYTES];
} stream_state;

void stream_open(stream_state *stream, uint32_t length);

/* Expects the stopwatch running and interrupts masked, and leaves them so. */
const uint8_t *stream_next(void *context, uint16_t length);

/* Takes in what the verifier left unread, and puts the core cycles in the reply. */
reply_status stream_close(stream_state *stream);

#endif
