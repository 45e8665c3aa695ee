/* The serial line, with the frames of docs/protocol.md. One frame is handled at a time. */
#ifndef LOADER_LINE_H
#define LOADER_LINE_H

#include <stdbool.h>
#include <stdint.h>

#define PAYLOAD_BYTES 240
#define CRC_START 0xFFFFFFFFUL

typedef struct {
    uint8_t length; /* of the payload */
    uint8_t sequence;
    uint8_t code;
    uint8_t payload[PAYLOAD_BYTES + 4]; /* and room for the CRC */
} frame;

typedef enum { LINE_FRAME, LINE_DAMAGED, LINE_SILENT } line_event;

/* One step of zlib's CRC-32, which starts from CRC_START and is inverted at the end. */
uint32_t crc_add(uint32_t crc, uint8_t byte);

void line_open(void);

/* LINE_SILENT says that 30 s have passed without a whole frame. */
line_event line_receive(frame *received);

void line_send(frame *reply);

/* Waits until the last bit of a reply has left. */
void line_drain(void);

#endif
