/* What a scheme's params.h need not define. That header comes first, and must give
 * MQAVR_SIGNATURE_BYTES, MQAVR_PUBLIC_BYTES and MQ_SECRET_LAYOUT_BYTES. */
#ifndef MQAVR_CONFIG_DEFAULTS_H
#define MQAVR_CONFIG_DEFAULTS_H

#ifndef MQAVR_SALT_BYTES
#define MQAVR_SALT_BYTES 16
#endif

/* The scheme's signer: whether its workspace fits the RAM, and what it offers. */
#ifndef MQ_SIGNER_FITS
#define MQ_SIGNER_FITS 1
#endif
#ifndef MQ_OFFERS_PREPARE
#define MQ_OFFERS_PREPARE 0
#endif
#ifndef MQ_OFFERS_DERIVE
#define MQ_OFFERS_DERIVE 0
#endif

#ifndef MQAVR_CAN_SIGN
#if !MQAVR_VERIFY_ONLY && MQ_SIGNER_FITS && MQ_SECRET_LAYOUT_BYTES <= MQAVR_KEY_FLASH_BYTES
#define MQAVR_CAN_SIGN 1
#else
#define MQAVR_CAN_SIGN 0
#endif
#endif

#if MQAVR_CAN_SIGN
#define MQAVR_SECRET_FLASH_BYTES MQ_SECRET_LAYOUT_BYTES
#else
#define MQAVR_SECRET_FLASH_BYTES 0
#endif

#define MQAVR_CAN_PREPARE (MQAVR_CAN_SIGN && MQ_OFFERS_PREPARE && !MQAVR_HARDENED)
#define MQAVR_CAN_DERIVE (MQAVR_CAN_SIGN && MQ_OFFERS_DERIVE)

#ifndef MQAVR_CHECK_BITS
#define MQAVR_CHECK_BITS 0
#endif
#ifndef MQAVR_KEY_STREAMED
#define MQAVR_KEY_STREAMED 0
#endif
#ifndef MQAVR_SIGNATURE_STREAMED
#define MQAVR_SIGNATURE_STREAMED 0
#endif
#ifndef MQAVR_CHUNK_BYTES
#define MQAVR_CHUNK_BYTES 0
#endif
#ifndef MQAVR_NIST_NAMES
#define MQAVR_NIST_NAMES 0
#endif

#endif
