/* The command handlers. Each fills `reply` and returns its status. */
#ifndef APP_COMMANDS_H
#define APP_COMMANDS_H

#include "app/link.h"

/* Keeps a workspace out of its caller's frame, so that each operation takes only its own RAM. */
#define NOINLINE __attribute__((noinline))

/* Keeps the compiler from merging the hardened build's two calls of a function into one. */
#if MQAVR_HARDENED
#define APART NOINLINE
#else
#define APART
#endif

/* commands.c */
void command_serve(void); /* one request, from its arrival to its reply */

/* Serves every command that neither signs nor verifies, and checks its length. */
reply_status command_manage(const request *received);

/* message.c */
extern mqavr_message message;
extern bool message_is_open;
/* Hashes a frame into one of the message's copies; only the hardened build has a second. */
reply_status message_take(const request *received, uint8_t copy);
/* Ends the message, and starts a work reply with the cycles of hashing. */
void message_finish(const uint8_t *salt);

/* signing.c */
reply_status signing_key(mqavr_secret_key *key, bool provisioned);
reply_status signing_status(mqavr_status status);
/* The address of that key's check key, or 0 if it has none. */
mqavr_flash_address signing_check_key(bool provisioned);
/* The key a second time, for the hardened build; a session's seed comes from the witness. */
reply_status signing_same_key(mqavr_secret_key *key, bool provisioned);
/* Ends the message with the host's salt, or with one made from its randomness and `counter`. */
void signing_start(const request *received, uint32_t counter);
/* For the hardened build: derives the salt again, and marks the work as faulty if it differs. */
void signing_check_salt(uint32_t same_counter);
/* Sends the signature or withholds it. */
reply_status signing_release(bool online);
reply_status command_sign(const request *received);

/* prepared.c */
extern bool prepared_is_ready;

/* verifying.c */
extern uint16_t signature_received;
reply_status command_signature(const request *received);
reply_status command_verify(const verify_request *asked);

#endif
