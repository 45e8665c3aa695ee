/* SHA-2 of the message and the salt, continued by the hash of that hash if it is too short. */
#include <string.h>

#include "mqavr.h"

_Static_assert(MQ_DIGEST_BYTES <= 2 * SHA2_DIGEST_BYTES, "two hashes must be enough");

void mqavr_message_init(mq_message *message)
{
    mqavr_sha2_init(&message->hash);
}

void mqavr_message_update(mq_message *message, const uint8_t *data, size_t length)
{
    mqavr_sha2_update(&message->hash, data, length);
}

void mqavr_message_digest(mq_message *message, const uint8_t *salt)
{
    uint8_t output[2][SHA2_DIGEST_BYTES];

#if MQAVR_SALT_BYTES
    memcpy(message->salt, salt, MQAVR_SALT_BYTES);
#endif
    mqavr_sha2_update(&message->hash, salt, MQAVR_SALT_BYTES);
    mqavr_sha2_final(&message->hash, output[0]);
#if MQ_DIGEST_BYTES > SHA2_DIGEST_BYTES
    mqavr_sha2_init(&message->hash);
    mqavr_sha2_update(&message->hash, output[0], SHA2_DIGEST_BYTES);
    mqavr_sha2_final(&message->hash, output[1]);
#endif
    memcpy(message->digest, output, MQ_DIGEST_BYTES);
}
