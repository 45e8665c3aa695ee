/* The memory behind the types of mqavr.h, as the library itself sees it. In the header that users
 * get, the arrays of sdk/opaque.h stand in this file's place. */
#ifndef MQAVR_PUBLIC_STATE_H
#define MQAVR_PUBLIC_STATE_H

#include "core/hash/sha2.h"
#include "core/hash/shake256.h"

/* mqavr_sign_workspace, mqavr_verify_workspace, mq_message and mq_prepared. */
#include MQAVR_SCHEME_HEADER

typedef mq_message mqavr_message_copy;
typedef shake256 mqavr_shake256;
typedef sha2 mqavr_sha2;
#if MQAVR_CAN_PREPARE
typedef mq_prepared mqavr_prepared_state;
#endif

#endif
