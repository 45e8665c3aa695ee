/* The command handlers. Each fills `reply` and returns its status. */
#ifndef APP_COMMANDS_H
#define APP_COMMANDS_H

#include "app/link.h"

/* Keeps a workspace out of its caller's frame, so that each operation takes only its own RAM. */
#define NOINLINE __attribute__((noinline))

/* commands.c */
void command_serve(void); /* one request, from its arrival to its reply */
bool command_is_well_formed(const request *received);
void command_begin(const request *received);
void command_finish(reply_status status);

/* Serves every command that neither signs nor verifies, and checks its length. */
reply_status command_manage(const request *received);

/* session.c */
void session_end(void);
reply_status command_hello(const request *received);
reply_status command_info(void);

/* keys.c */
extern mqavr_secret_key session_key;
extern bool session_has_key;
void keys_end_session(void);
reply_status command_load_seed(const seed_request *key);
reply_status command_slot_open(const slot_header *header);
reply_status command_derive(uint8_t kind, const uint8_t key_id[KEY_ID_BYTES]);
reply_status command_provision(const provision_request *provision);
reply_status command_erase(void);

/* message.c */
extern mqavr_message message;
extern bool message_is_open;
reply_status command_message(const request *received);
/* Ends the message, and starts a work reply with the cycles of hashing. */
void message_finish(const uint8_t *salt);

/* signing.c */
reply_status signing_key(mqavr_secret_key *key, bool provisioned);
reply_status signing_status(mqavr_status status);
/* Ends the message with the host's salt, or with one made from its randomness and `counter`. */
void signing_start(request *received, uint32_t counter);
reply_status signing_release(bool online);
reply_status command_sign(request *received);

/* prepared.c */
extern bool prepared_is_ready;
reply_status command_prepare(request *received);

/* verifying.c */
extern uint16_t signature_received;
reply_status command_signature(const request *received);
reply_status command_verify(const verify_request *asked);

#endif
