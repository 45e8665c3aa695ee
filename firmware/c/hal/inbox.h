/* Cuts the received bytes into frames at each zero. The receive interrupt fills it. */
#ifndef HAL_INBOX_H
#define HAL_INBOX_H

#include <stdbool.h>
#include <stdint.h>

/* One frame arrives while the other is worked on. */
#define INBOX_FRAMES 2
#define INBOX_FRAME_BYTES 103

typedef struct {
    uint8_t length; /* 0 while free; above INBOX_FRAME_BYTES if bytes were lost */
    uint8_t bytes[INBOX_FRAME_BYTES];
} inbox_frame;

typedef struct {
    inbox_frame frames[INBOX_FRAMES];
    uint8_t filling; /* the index of the frame that receives */
    uint8_t filled;
} inbox_state;

extern inbox_state inbox;

#define INBOX_DAMAGED (INBOX_FRAME_BYTES + 1)

/* `lost` says that bytes were dropped. The frame ends at once then, so that the host hears of it
 * without waiting for its time-out. */
static inline __attribute__((always_inline)) void inbox_put(uint8_t byte, bool lost)
{
    inbox_frame *frame = inbox.filling ? &inbox.frames[1] : &inbox.frames[0];
    uint8_t filled = lost ? INBOX_DAMAGED : inbox.filled;

    if (byte != 0 && !lost) {
        if (filled < INBOX_FRAME_BYTES && frame->length == 0)
            frame->bytes[filled++] = byte;
        else
            filled = INBOX_DAMAGED;
    } else if (filled != 0) {
        if (frame->length == 0) {
            frame->length = filled;
            inbox.filling ^= 1;
        }
        filled = 0;
    }
    inbox.filled = filled;
}

#endif
