/* The digest and the vinegar both hash message and salt first, so `hash` is kept as it stands
 * after the salt, and the message is read once. */
#include <string.h>

#include "schemes/nist_uov/field.h"
#include "schemes/scheme.h"

void mqavr_message_init(mq_message *message)
{
    mqavr_shake256_init(&message->hash);
}

void mqavr_message_update(mq_message *message, const uint8_t *data, size_t length)
{
    mqavr_shake256_absorb(&message->hash, data, length);
}

_Static_assert(MQ_DIGEST_BYTES <= SHAKE256_RATE, "one permutation gives the digest");

/* With its copy of the hash, this is the deepest stack of online signing. So each permutation is
 * called from here, and not from further down. */
static __attribute__((noinline)) void take_digest(mq_message *message)
{
    shake256 ending = message->hash;

    if (ending.position == SHAKE256_RATE) {
        mqavr_keccak_f1600(ending.state);
        mqavr_keep_alive();
        ending.position = 0;
    }
    mqavr_shake256_finish(&ending);
    mqavr_keccak_f1600(ending.state);
    mqavr_keep_alive();
    memcpy(message->digest, ending.state, MQ_DIGEST_BYTES);
}

void mqavr_message_digest(mq_message *message, const uint8_t *salt)
{
    memcpy(message->salt, salt, MQAVR_SALT_BYTES);
    mqavr_shake256_absorb(&message->hash, salt, MQAVR_SALT_BYTES);
    take_digest(message);
    mqavr_nist_to_pairs(message->digest, MQ_DIGEST_BYTES);
}
