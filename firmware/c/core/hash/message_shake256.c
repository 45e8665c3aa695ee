/* SHAKE256 of the set's name, a zero byte, the message and the salt. */
#include <string.h>

#include "mqavr.h"

void mqavr_message_init(mq_message *message)
{
    mqavr_shake256_init(&message->hash);
    mqavr_shake256_absorb(&message->hash, (const uint8_t *)MQAVR_SET_NAME, sizeof MQAVR_SET_NAME);
}

void mqavr_message_update(mq_message *message, const uint8_t *data, size_t length)
{
    mqavr_shake256_absorb(&message->hash, data, length);
}

void mqavr_message_digest(mq_message *message, const uint8_t *salt)
{
#if MQAVR_SALT_BYTES
    memcpy(message->salt, salt, MQAVR_SALT_BYTES);
#endif
    mqavr_shake256_absorb(&message->hash, salt, MQAVR_SALT_BYTES);
    mqavr_shake256_finish(&message->hash);
    mqavr_shake256_squeeze(&message->hash, message->digest, MQ_DIGEST_BYTES);
}
