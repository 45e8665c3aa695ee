/* Takes an image in order, checks it, and installs it. */
#ifndef LOADER_RECEIVE_H
#define LOADER_RECEIVE_H

#include "loader/image.h"

/* host/loader/protocol.py is the other side. */
enum {
    OUTCOME_NOT_BEGUN,
    OUTCOME_MORE,
    OUTCOME_INSTALLED,
    OUTCOME_FORMAT,
    OUTCOME_CHIP,
    OUTCOME_KEY,
    OUTCOME_VERSION,
    OUTCOME_SIZE,
    OUTCOME_SIGNATURE,
    OUTCOME_CONTENT,
    OUTCOME_WRITE_FAILED,
};

typedef struct {
    uint8_t outcome;
    uint8_t in_place;  /* the image overwrites the application; known once the key has passed */
    uint32_t position; /* how many bytes of the image have been taken */
} receive_progress;

extern receive_progress progress;
extern const image_kind own_kind;

/* Starts an image or, for the header of the one under way, resumes it. */
void receive_header(const image_header *header);

void receive_bytes(const uint8_t *bytes, uint8_t count);

/* Takes the application's next page from flash, if what lies there has this CRC-32. */
void receive_kept_page(uint32_t crc);

#endif
