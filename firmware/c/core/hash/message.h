/* A salted message on its way to MQ_DIGEST_BYTES of digest. One of the files message_*.c, named
 * by the set, does the hashing. */
#ifndef MQAVR_HASH_MESSAGE_H
#define MQAVR_HASH_MESSAGE_H

#if defined MQ_HASH_DAVIES_MEYER
typedef struct {
    uint8_t state[16];
    uint8_t block[16];
    uint32_t full_blocks;
    uint8_t position;
} message_hash;
#elif defined SHA2_BITS
#include "core/hash/sha2.h"
typedef sha2 message_hash;
#else
#include "core/hash/shake256.h"
typedef shake256 message_hash;
#endif

typedef struct {
    message_hash hash;
#if MQAVR_SALT_BYTES
    uint8_t salt[MQAVR_SALT_BYTES];
#endif
    uint8_t digest[MQ_DIGEST_BYTES];
} mq_message;

void mqavr_message_init(mq_message *message);
void mqavr_message_update(mq_message *message, const uint8_t *data, size_t length);
void mqavr_message_digest(mq_message *message, const uint8_t *salt);

#endif
