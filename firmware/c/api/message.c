/* Hashing. The hardened build does it twice, so that one fault cannot change both targets. */
#include "schemes/scheme.h"

void mqavr_init(mqavr_message *message)
{
    mqavr_message_init(&message->copies[0]);
#if MQAVR_HARDENED
    mqavr_message_init(&message->copies[1]);
    message->digested[0] = message->digested[1] = MQAVR_FAULT;
#endif
}

void mqavr_update(mqavr_message *message, const uint8_t *data, size_t length)
{
    mqavr_message_update(&message->copies[0], data, length);
#if MQAVR_HARDENED
    mqavr_message_update(&message->copies[1], data, length);
#endif
}

void mqavr_digest(mqavr_message *message, const uint8_t *salt)
{
    mqavr_message_digest(&message->copies[0], salt);
#if MQAVR_HARDENED
    message->digested[0] = MQAVR_OK;
    mqavr_message_digest(&message->copies[1], salt);
    message->digested[1] = MQAVR_OK;
#endif
}
