/* A made-up parameter set with every ability. What it streams comes from the command line. */
#define MQAVR_SET_NAME "native"
#define MQAVR_SCHEME_HEADER "schemes/scheme.h"
#define MQAVR_SIGNATURE_BYTES 300
#define MQAVR_SALT_BYTES 32
#define MQAVR_SECRET_FLASH_BYTES 501
#define MQAVR_PUBLIC_BYTES 700
#define MQAVR_CAN_SIGN (!MQAVR_SIGNATURE_STREAMED)
#define MQAVR_CAN_DERIVE MQAVR_CAN_SIGN
#define MQAVR_CAN_PREPARE MQAVR_CAN_SIGN
#define MQAVR_HARDENED 0
#define MQAVR_STREAM_BYTES 700
#define MQAVR_CHUNK_BYTES 200
