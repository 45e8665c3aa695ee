/* The constants that mqavr.h needs, as the library itself sees them. In the header that users get,
 * the plain numbers of sdk/constants.c stand in this file's place. */
#ifndef MQAVR_PUBLIC_CONSTANTS_H
#define MQAVR_PUBLIC_CONSTANTS_H

#include "mqavr_params.h"

#ifndef MQAVR_SEED_BYTES
#define MQAVR_SEED_BYTES 32
#endif

/* The NIST interface: the secret key's length, and whether a signed message begins or ends with
 * its signature. */
#ifndef MQAVR_NIST_SECRET_BYTES
#define MQAVR_NIST_SECRET_BYTES 32
#endif
#ifndef MQAVR_NIST_SIGNATURE_FIRST
#define MQAVR_NIST_SIGNATURE_FIRST 0
#endif

/* A scheme that can compute its public key on the chip also gives MQAVR_RAW_PUBLIC_BYTES. The NIST
 * call for that needs room for the whole key. */
#if MQAVR_CAN_SIGN && MQ_OFFERS_KEYPAIR
#define MQAVR_CAN_MAKE_KEYS 1
#define MQAVR_NIST_KEYPAIR (MQAVR_NIST_NAMES && MQAVR_RAW_PUBLIC_BYTES <= MQAVR_SRAM_BYTES / 2)
#else
#define MQAVR_CAN_MAKE_KEYS 0
#define MQAVR_NIST_KEYPAIR 0
#endif

#define MQAVR_SHA2_BYTES SHA2_DIGEST_BYTES

#endif
