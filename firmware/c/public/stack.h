/* Bounds on the stack that each public call takes, from its caller's stack pointer on. They hold
 * for avr-gcc 5.4 and 14 with the Makefile's options; tests/sdk/test_stack.py measures them. */
#ifndef MQAVR_PUBLIC_STACK_H
#define MQAVR_PUBLIC_STACK_H

#include "core/hash/sha2.h"
#include "core/hash/shake256.h"

#define MQ_LARGER(a, b) ((a) > (b) ? (a) : (b))

/* Keccak needs a second state, unless the set has room for it in its scratch pages. */
#if MQAVR_PORTABLE
#define MQAVR_SHAKE256_STACK_BYTES 160
#elif defined KECCAK_IN_SCRATCH
#define MQAVR_SHAKE256_STACK_BYTES 56
#else
#define MQAVR_SHAKE256_STACK_BYTES 296
#endif

/* A scheme may give closer figures for its own frames. A self-check runs from further down. */
#ifndef MQ_VERIFY_FRAME_BYTES
#define MQ_DIGEST_FRAME_BYTES 0
#define MQ_VERIFY_FRAME_BYTES 120
#endif
#ifndef MQ_SIGN_FRAME_BYTES
#define MQ_SIGN_FRAME_BYTES (80 + 90 * MQAVR_CHECKED)
#endif

/* The compression keeps eight words. */
#define MQAVR_SHA2_STACK_BYTES (50 + (8 + 16 * MQAVR_PORTABLE) * SHA2_WORD_BYTES)

/* A single block of software AES keeps the caller's registers and two round keys. */
#define MQ_AES_STACK_BYTES ((MQAVR_AES_UNIT ? 0 : 64) + 40 * MQAVR_PORTABLE)

#if defined MQ_HASH_DAVIES_MEYER
#define MQAVR_MESSAGE_STACK_BYTES (72 + MQ_AES_STACK_BYTES)
#elif defined SHA2_BITS
#define MQAVR_MESSAGE_STACK_BYTES (20 + 2 * SHA2_DIGEST_BYTES + MQAVR_SHA2_STACK_BYTES)
#else
#define MQAVR_MESSAGE_STACK_BYTES (20 + MQ_DIGEST_FRAME_BYTES + MQAVR_SHAKE256_STACK_BYTES)
#endif

/* Most verifiers are deepest in a hash, in a kernel, or in the reader of a streamed key. One that
 * keeps buffers on the stack says so. */
#define MQ_VERIFY_STACK_BYTES_IF(streamed)                                                  \
    (MQ_LARGER(MQAVR_MESSAGE_STACK_BYTES + 10,                                              \
               MQ_VERIFY_FRAME_BYTES + 80 * (streamed) + MQ_AES_STACK_BYTES) +              \
     30 * MQAVR_HARDENED)
#ifndef MQAVR_VERIFY_STACK_BYTES
#define MQAVR_VERIFY_STACK_BYTES MQ_VERIFY_STACK_BYTES_IF(MQAVR_KEY_STREAMED)
#endif

#define MQAVR_SIGN_STACK_BYTES                                                          \
    MQ_LARGER(MQ_SIGN_STACK_BYTES + MQ_AES_STACK_BYTES / 2 + MQ_SIGN_FRAME_BYTES, \
              MQAVR_MESSAGE_STACK_BYTES + 30 + 30 * MQAVR_CHECKED)

/* A checked build keeps 3 bytes for each row of a public key that it computes. The room for its
 * self-check holds 20 of them. */
#if MQAVR_CHECKED && defined NIST_OIL
#define MQAVR_KEYPAIR_STACK_BYTES (MQAVR_SIGN_STACK_BYTES + 3 * MQ_LARGER(NIST_OIL + 1 - 20, 0))
#else
#define MQAVR_KEYPAIR_STACK_BYTES MQAVR_SIGN_STACK_BYTES
#endif

/* A job's stack holds the deeper call, the registers that a pause saves, and the program's
 * interrupt handlers and readers. */
#define MQAVR_JOB_SPARE_BYTES 128
#if MQAVR_CAN_SIGN
#define MQ_JOB_CALL_BYTES MQ_LARGER(MQAVR_SIGN_STACK_BYTES, MQAVR_VERIFY_STACK_BYTES)
#else
#define MQ_JOB_CALL_BYTES MQAVR_VERIFY_STACK_BYTES
#endif
#define MQ_JOB_STACK_BYTES (MQ_JOB_CALL_BYTES + 32 + MQAVR_JOB_SPARE_BYTES)

/* The NIST calls keep the message, the workspace and the key on the stack. */
#define MQAVR_CRYPTO_VERIFY_STACK_BYTES \
    (MQAVR_VERIFY_STACK_BYTES + sizeof(mqavr_message) + sizeof(mqavr_verify_workspace) + 40)
#define MQAVR_CRYPTO_SIGN_STACK_BYTES                                                \
    (MQAVR_SIGN_STACK_BYTES + sizeof(mqavr_message) + sizeof(mqavr_sign_workspace) + \
     sizeof(mqavr_secret_key) + 40)

#endif
