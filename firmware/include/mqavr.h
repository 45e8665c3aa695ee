/* mqavr: sign and verify with one parameter set.
 *
 * Nothing is allocated. A workspace belongs to the library only during the call that takes it.
 * mqavr_params.h, which the build generates, gives the set's sizes and abilities. */
#ifndef MQAVR_H
#define MQAVR_H

#include <stddef.h>
#include <stdint.h>

#include "mqavr_params.h"

#ifndef MQAVR_SEED_BYTES
#define MQAVR_SEED_BYTES 32
#endif

/* Success is not zero, so that a cleared register never reads as "valid". */
typedef uint8_t mqavr_status;
#define MQAVR_OK 0x5A
#define MQAVR_INVALID 0x01      /* the signature does not verify */
#define MQAVR_READ_FAILED 0x02  /* the reader gave up */
#define MQAVR_SIGN_FAILED 0x03  /* 256 singular systems in a row: the key is damaged */
#define MQAVR_NOT_PREPARED 0x04 /* the prepared state is blank or spent */
#define MQAVR_FAULT 0x05        /* the hardened build caught a fault */

/* A byte address anywhere in flash, as pgm_get_far_address gives it. */
typedef uint32_t mqavr_flash_address;

typedef struct {
    uint8_t seed[MQAVR_SEED_BYTES];
    mqavr_flash_address flash; /* MQAVR_SECRET_FLASH_BYTES of key data; 0 for none */
} mqavr_secret_key;

/* Supplies a streamed key or signature in order. `next` returns the following `length` bytes
 * (at most MQAVR_CHUNK_BYTES), which stay valid until it is called again, or NULL to give up.
 * It may use the AES unit. */
typedef struct {
    const uint8_t *(*next)(void *context, uint16_t length);
    void *context;
} mqavr_reader;

/* mqavr_sign_workspace, mqavr_verify_workspace, and the scheme's part of the types below. */
#include MQAVR_SCHEME_HEADER

/* The hardened build hashes twice. */
typedef struct {
    mq_message copies[1 + MQAVR_HARDENED];
#if MQAVR_HARDENED
    mqavr_status digested[2];
#endif
} mqavr_message;

#if MQAVR_CAN_PREPARE
typedef struct {
    mq_prepared state;
    mqavr_status status;
} mqavr_prepared;
#endif

void mqavr_init(mqavr_message *message);
void mqavr_update(mqavr_message *message, const uint8_t *data, size_t length);

/* Ends the message with its MQAVR_SALT_BYTES of salt. A verifier passes the end of the signature.
 */
void mqavr_digest(mqavr_message *message, const uint8_t *salt);

#if MQAVR_CAN_SIGN
/* Writes MQAVR_SIGNATURE_BYTES, and wipes the secrets from the workspace and the AES unit. */
mqavr_status mqavr_sign_digest(uint8_t *signature, const mqavr_message *message,
                               const mqavr_secret_key *key, mqavr_sign_workspace *workspace);
#endif

#if MQAVR_CAN_SIGN && MQAVR_HARDENED
/* The same with two copies of the key, loaded apart, so that a fault in the caller shows too. */
mqavr_status mqavr_sign_twice(uint8_t *signature, const mqavr_message *message,
                              const mqavr_secret_key *key, const mqavr_secret_key *same_key,
                              mqavr_sign_workspace *workspace);
#endif

/* With MQAVR_KEY_STREAMED, `reader` supplies the public key, which the caller must authenticate;
 * with MQAVR_SIGNATURE_STREAMED it supplies the signature. What it replaces is ignored. */
mqavr_status mqavr_verify_digest(const uint8_t *signature, const mqavr_message *message,
                                 mqavr_flash_address public_key, const mqavr_reader *reader,
                                 mqavr_verify_workspace *workspace);

#if MQAVR_CAN_DERIVE
/* Hands MQAVR_SECRET_FLASH_BYTES to `write`, in order. Stored in flash, they speed up signing.
 * They are as secret as the seed. */
void mqavr_derive(const uint8_t seed[MQAVR_SEED_BYTES],
                  void (*write)(void *context, const uint8_t *data, uint8_t length), void *context,
                  mqavr_sign_workspace *workspace);
#endif

#if MQAVR_CAN_PREPARE
/* Does the part of signing that needs no message. A nonce must never repeat under one key: two
 * signatures from one nonce give the key away. */
mqavr_status mqavr_prepare(mqavr_prepared *prepared, const mqavr_secret_key *key,
                           const uint8_t nonce[32]);

/* Signs once, and wipes `prepared`. */
mqavr_status mqavr_sign_prepared(uint8_t *signature, const mqavr_message *message,
                                 mqavr_prepared *prepared);
#endif

/* Called between kernels. Define it to feed a watchdog; it must leave the AES unit alone. */
void mqavr_keep_alive(void);

/* Zeroes memory in a way that the compiler cannot drop. */
void mqavr_wipe(void *memory, size_t length);

#endif
