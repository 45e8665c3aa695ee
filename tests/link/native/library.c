/* A library that computes nothing, but touches every byte that the real one may. */
#include <assert.h>
#include <string.h>

#include "core/hash/shake256.h"
#include "schemes/keypair.h"
#include "kernels/aes.h"
#include "mqavr.h"
#include "kernels/secrets.h"

static uint8_t sum(const uint8_t *data, size_t length)
{
    uint8_t total = 0;
    while (length-- > 0)
        total += *data++;
    return total;
}

void mqavr_init(mqavr_message *message) { message->copies->sum = 0; }
void mqavr_wipe(void *memory, size_t length) { memset(memory, 0, length); }
void mqavr_declassify(void *data, size_t length) { sum(data, length); }
void mqavr_aes_wipe(void) {}

void mqavr_aes_cbc_mac(uint8_t state[16], const uint8_t key[16], const uint8_t *blocks, uint8_t count)
{
    assert(count > 0);
    state[15] += sum(key, 16) + sum(blocks, 16u * count);
}

void mqavr_update(mqavr_message *message, const uint8_t *data, size_t length)
{
    message->copies->sum += sum(data, length);
}

void mqavr_digest(mqavr_message *message, const uint8_t *salt)
{
    mqavr_update(message, salt, MQAVR_SALT_BYTES);
}

mqavr_status mqavr_verify_digest(const uint8_t *signature, const mqavr_message *message,
                                 mqavr_flash_address public_key, const mqavr_reader *reader,
                                 mqavr_verify_workspace *workspace)
{
    (void)public_key;
    workspace->sum = MQAVR_SIGNATURE_STREAMED ? 0 : sum(signature, MQAVR_SIGNATURE_BYTES);
    for (int reads = message->copies->sum % 8; reader != NULL && reads > 0; reads--) {
        uint16_t length = 1 + (message->copies->sum + workspace->sum) % MQAVR_CHUNK_BYTES;
        const uint8_t *chunk = reader->next(reader->context, length);
        if (chunk == NULL)
            return MQAVR_READ_FAILED;
        workspace->sum += sum(chunk, length);
    }
    return workspace->sum % 2 ? MQAVR_OK : MQAVR_INVALID;
}

#if MQAVR_CAN_SIGN

/* A failure leaves the seed in the buffer, for the test to look for in the replies. */
mqavr_status mqavr_sign_digest(uint8_t *signature, const mqavr_message *message,
                               const mqavr_secret_key *key, mqavr_sign_workspace *workspace)
{
    workspace->sum = sum(key->seed, sizeof key->seed);
    memset(signature, message->copies->sum, MQAVR_SIGNATURE_BYTES);
    if (message->copies->sum % 8 != 0)
        return MQAVR_OK;
    memcpy(signature, key->seed, sizeof key->seed);
    return message->copies->sum % 16 ? MQAVR_FAULT : MQAVR_SIGN_FAILED;
}

void mqavr_derive(const uint8_t seed[32],
                  void (*write)(void *context, const uint8_t *data, uint8_t length), void *context,
                  mqavr_sign_workspace *workspace)
{
    workspace->sum = 0;
    for (int done = 0; done < MQAVR_SECRET_FLASH_BYTES; done += 3)
        write(context, seed, 3);
}

void mqavr_shake256_init(shake256 *hash) { hash->position = 0; }
void mqavr_shake256_finish(shake256 *hash) { (void)hash; }

void mqavr_shake256_absorb(shake256 *hash, const uint8_t *data, size_t length)
{
    hash->position += sum(data, length);
}

void mqavr_shake256_squeeze(shake256 *hash, uint8_t *output, size_t length)
{
    memset(output, hash->position, length);
}

mqavr_status mqavr_write_public_key(const mqavr_secret_key *key, mqavr_key_writer *write,
                                    void *context, mqavr_sign_workspace *workspace)
{
    static const uint8_t row[700];

    workspace->sum = sum(key->seed, sizeof key->seed);
    return write(context, row, 16) && write(context, row, sizeof row) ? MQAVR_OK
                                                                      : MQAVR_WRITE_STOPPED;
}

mqavr_status mqavr_prepare(mqavr_prepared *prepared, const mqavr_secret_key *key,
                           const uint8_t nonce[32])
{
    prepared->state.ready = (sum(key->seed, 32) + sum(nonce, 32)) % 16 != 0;
    return prepared->state.ready ? MQAVR_OK : MQAVR_SIGN_FAILED;
}

mqavr_status mqavr_sign_prepared(uint8_t *signature, const mqavr_message *message,
                                 mqavr_prepared *prepared)
{
    assert(prepared->state.ready);
    prepared->state.ready = 0;
    memset(signature, message->copies->sum, MQAVR_SIGNATURE_BYTES);
    return MQAVR_OK;
}

#endif
