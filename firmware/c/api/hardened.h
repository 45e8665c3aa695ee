/* The parts of the hardened build that the library's files and the serial application share.
 *
 * Its rule: whatever a signature or a verdict rests on is computed twice, by separate instructions
 * from separate copies, and compared. One fault spoils one computation or the comparison. */
#ifndef MQAVR_API_HARDENED_H
#define MQAVR_API_HARDENED_H

#include <stdbool.h>

#include "mqavr.h"

#if MQAVR_HARDENED

#include <avr/io.h>

/* mqavr_init and mqavr_update for one of the two copies. */
void mqavr_init_copy(mqavr_message *message, uint8_t copy);
void mqavr_update_copy(mqavr_message *message, uint8_t copy, const uint8_t *data, size_t length);

/* Whether both copies have been ended, with the same digest. */
bool mqavr_targets_agree(const mqavr_message *message);

bool mqavr_was_salted_with(const mqavr_message *message, const uint8_t *salt);

/* One of the two runs of mqavr_verify_digest. A caller that makes both itself, with arguments made
 * apart, does not depend on any one returned value. */
mqavr_status mqavr_verify_copy(const uint8_t *signature, const mqavr_message *message, uint8_t copy,
                               mqavr_flash_address public_key, mqavr_verify_workspace *workspace);

/* Where there is no memory, whatever is stored reads back as zero. */
static inline bool mqavr_lies_in_sram(const void *start, uint16_t length)
{
    return (uintptr_t)start - RAMSTART <= RAMEND + 1U - RAMSTART - length;
}

#if MQAVR_CAN_SIGN

/* These take constant time, and make only their answer public. */
bool mqavr_secrets_agree(const void *left, const void *right, uint16_t length);

static inline bool mqavr_keys_agree(const mqavr_secret_key *left, const mqavr_secret_key *right)
{
    return mqavr_secrets_agree(left, right, sizeof *left);
}

#if MQAVR_CAN_PREPARE
/* mqavr_prepare for a caller that has itself filled `same_key`, `same_nonce` and `check_key`.
 * Without a check key, mqavr_sign_prepared repeats the offline part. */
mqavr_status mqavr_prepare_checked(mqavr_prepared *prepared, const mqavr_secret_key *key,
                                   const uint8_t nonce[32]);
#endif

/* MQAVR_OK if `signature` is the one that the message's second copy gives under `key`, with the
 * vinegar of `nonce` unless that is NULL; else MQAVR_FAULT. It signs again, unless a check key
 * confirms a signature from the first attempt. Wipes `workspace`. */
mqavr_status mqavr_confirm(uint8_t *signature, const mqavr_message *message,
                           const mqavr_secret_key *key, const uint8_t *nonce,
                           mqavr_flash_address check_key, mqavr_sign_workspace *workspace);

#endif

#else

#define mqavr_init_copy(message, copy) ((void)(copy), mqavr_init(message))
#define mqavr_update_copy(message, copy, data, length) mqavr_update(message, data, length)

#endif
#endif
