/* Sessions, keys and the line's rate: every request that neither signs nor verifies. Each handler
 * fills `reply` and returns its status. */
#ifndef APP_MANAGE_H
#define APP_MANAGE_H

#include "app/commands.h"
#include "app/slots.h"
#include "schemes/keypair.h"

/* 0 where the code leaves no room for the self-test and for making keys. */
#ifndef APP_EXTRAS
#define APP_EXTRAS 1
#endif

/* Not in a hardened build: one fault in computing a public key can show a part of the secret. */
#define APP_MAKES_KEYS (APP_EXTRAS && MQAVR_CAN_MAKE_KEYS && !SECRET_NEEDS_FLASH && !MQAVR_HARDENED)

/* session.c */
void session_end(void);
reply_status command_hello(const request *received);
reply_status command_info(void);

/* idle.c */
reply_status command_set_rate(uint8_t index);

/* build.c */
reply_status command_build(void);

/* keys.c */
extern mqavr_secret_key session_key;
extern bool session_has_key;
extern bool session_has_secrets; /* or rights: anything that an idle session must lose */
void keys_forget_session_key(void);
void keys_end_session(void);
void keys_seal_provisioned(void); /* nobody may write the provisioned key's data any more */
reply_status command_load_seed(const seed_request *key);
reply_status command_slot_open(const slot_header *header);
reply_status command_derive(uint8_t kind, const uint8_t key_id[KEY_ID_BYTES]);
reply_status command_provision(const provision_request *provision);
reply_status command_erase(void);

/* keypair.c */
extern bool session_has_new_seed; /* in `session_key`, with which it cannot be used to sign */
reply_status command_new_seed(const uint8_t random[NONCE_BYTES]);
reply_status command_public_key(bool of_new_seed);
reply_status command_keep_seed(const keep_request *keep);

/* selftest.c */
reply_status command_selftest(const request *received);

#endif
