/* An update image: this header, its signature, the public key, and the application.
 * docs/updates.md describes it, and host/loader/image.py is the other side. */
#ifndef LOADER_IMAGE_H
#define LOADER_IMAGE_H

#include <stdint.h>

#include "loader/layout.h"

#define IMAGE_MAGIC "MQAVRIMG"
#define IMAGE_FORMAT 1

/* What a loader is built for. Names are padded with zeros. */
typedef struct {
    char magic[8];
    uint32_t format;
    char set[12];
    char chip[16];
} image_kind;

typedef struct {
    image_kind kind;
    uint32_t version;
    uint32_t length; /* of the application */
    uint8_t content_hash[HASH_BYTES];
    uint8_t key_hash[HASH_BYTES];
    uint8_t next_key_hash[HASH_BYTES];
} image_header;

typedef struct {
    image_header header;
    uint8_t signature[MQAVR_SIGNATURE_BYTES];
} signed_header;

#endif
