/* Bounds on the stack that each public call takes, from its caller's stack pointer on. They hold
 * for avr-gcc 5.4 and 14 with the Makefile's options; tests/sdk/test_stack.py measures them. */
#ifndef MQAVR_PUBLIC_STACK_H
#define MQAVR_PUBLIC_STACK_H

#include "mqavr.h"

#define MQ_LARGER(a, b) ((a) > (b) ? (a) : (b))

/* Keccak needs a second state, which some sets have room for in their scratch pages. */
#if MQAVR_PORTABLE
#define MQAVR_SHAKE256_STACK_BYTES 330
#elif defined KECCAK_IN_SCRATCH
#define MQAVR_SHAKE256_STACK_BYTES 50
#else
#define MQAVR_SHAKE256_STACK_BYTES 290
#endif

/* The compression keeps eight words. */
#define MQAVR_SHA2_STACK_BYTES (60 + (8 + 16 * MQAVR_PORTABLE) * SHA2_WORD_BYTES)

/* A single block of software AES keeps the caller's registers and two round keys. */
#define MQ_AES_STACK_BYTES (MQAVR_AES_UNIT ? 30 * MQAVR_PORTABLE : 70)

#if defined MQ_HASH_DAVIES_MEYER
#define MQAVR_MESSAGE_STACK_BYTES (40 + MQ_AES_STACK_BYTES)
#elif defined SHA2_BITS
#define MQAVR_MESSAGE_STACK_BYTES (30 + SHA2_DIGEST_BYTES + MQAVR_SHA2_STACK_BYTES)
#else
#define MQAVR_MESSAGE_STACK_BYTES (30 + MQAVR_SHAKE256_STACK_BYTES)
#endif

#define MQAVR_VERIFY_STACK_BYTES (MQAVR_MESSAGE_STACK_BYTES + 100)
#define MQAVR_SIGN_STACK_BYTES (MQ_SIGN_STACK_BYTES + 100)

/* The NIST calls keep the message, the workspace and the key on the stack. */
#define MQAVR_CRYPTO_VERIFY_STACK_BYTES \
    (MQAVR_VERIFY_STACK_BYTES + sizeof(mqavr_message) + sizeof(mqavr_verify_workspace) + 40)
#define MQAVR_CRYPTO_SIGN_STACK_BYTES                                                \
    (MQAVR_SIGN_STACK_BYTES + sizeof(mqavr_message) + sizeof(mqavr_sign_workspace) + \
     sizeof(mqavr_secret_key) + 40)

#endif
