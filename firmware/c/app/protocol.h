/* The token's protocol's codes and payloads; docs/protocol.md explains them. Numbers are
 * little-endian. host/serial_client/protocol.py is the other side. */
#ifndef APP_PROTOCOL_H
#define APP_PROTOCOL_H

#include <stddef.h>
#include <stdint.h>

#include "hal/board.h"
#include "mqavr.h"

#define PROTOCOL_VERSION 1
/* Rises with each addition that an older host can ignore. */
#define PROTOCOL_REVISION 3
#define PAYLOAD_BYTES 96
#define KEY_ID_BYTES 8
#define SEED_BYTES MQAVR_SEED_BYTES
#define RANDOM_BYTES 16
#define NONCE_BYTES 32
#define TICKET_BYTES 4

#define PACKED __attribute__((packed))

enum {
    COMMAND_HELLO = 1,
    COMMAND_BYE,
    COMMAND_INFO,
    COMMAND_MESSAGE_START,
    COMMAND_MESSAGE_MORE,
    COMMAND_SIGNATURE,
    COMMAND_VERIFY,
    COMMAND_STREAM,
    COMMAND_SIGN,
    COMMAND_SIGN_PROVISIONED,
    COMMAND_PREPARE,
    COMMAND_PREPARE_PROVISIONED,
    COMMAND_LOAD_SEED,
    COMMAND_SLOT_OPEN,
    COMMAND_SLOT_WRITE,
    COMMAND_SLOT_CLOSE,
    COMMAND_DERIVE,
    COMMAND_PROVISION,
    COMMAND_ERASE,
    COMMAND_BUILD,
    COMMAND_SELFTEST,
    COMMAND_SET_RATE,
    COMMAND_NEW_SEED,
    COMMAND_PUBLIC_KEY,
    COMMAND_KEEP_SEED,
    COMMAND_HASH_ONCE,
    COMMAND_PIN_STATE,
    COMMAND_PIN_PROOF,
    COMMAND_PIN_POLICY,
    COMMAND_PIN_TRY,
};

typedef uint8_t reply_status;
enum {
    STATUS_OK = 0,
    STATUS_MORE,
    STATUS_BAD_FRAME,
    STATUS_NO_SESSION,
    STATUS_WRONG_VERSION,
    STATUS_UNSUPPORTED,
    STATUS_BAD_REQUEST,
    STATUS_NO_KEY,
    STATUS_KEY_DAMAGED,
    STATUS_OTHER_SET,
    STATUS_KEY_EXISTS,
    STATUS_SLOT_TAKEN,
    STATUS_WRONG_LAYOUT,
    STATUS_NO_FLASH_WRITER,
    STATUS_WRITE_FAILED,
    STATUS_NO_COUNTER,
    STATUS_KEY_FROM_FILE,
    STATUS_WRONG_STREAM,
    STATUS_SIGN_FAILED,
    STATUS_FAULT,
    STATUS_SEED_OF_OTHER_SET,
    STATUS_WEARS_FLASH,
    STATUS_NO_ENTROPY,
    STATUS_BAD_AES,
    STATUS_NEEDS_PIN,
    STATUS_WRONG_PIN,
    STATUS_BLOCKED,
    STATUS_NO_BUTTON,
    /* Never sent: the open request is for an outer loop to serve. */
    STATUS_DEFERRED = 0xFF,
};

enum { SLOT_PROVISIONED = 1, SLOT_SESSION, SLOT_PUBLIC, SLOT_SIGN_CHECK };

typedef struct PACKED {
    uint8_t kind;
    uint8_t layout_version;
    uint32_t set_tag;
    uint32_t length;
    uint8_t key_id[KEY_ID_BYTES];
    uint32_t checksum; /* of the data, then of the fields above */
} slot_header;

typedef struct PACKED {
    uint8_t version;
    uint8_t token[4];
} hello_request;

typedef struct PACKED {
    hello_request echo;
    uint8_t payload_bytes;
    uint8_t window;
    uint8_t hardened;
    uint8_t flash_writable;
    uint32_t baud;
    char names[NAMES_BYTES]; /* they never reach the last byte, which holds the revision */
} hello_reply;

enum {
    FEATURE_SIGNS = 1,
    FEATURE_COMPACT = 2,
    FEATURE_PORTABLE = 4,
    FEATURE_EXTRAS = 8,
    FEATURE_SPARES_FLASH = 16,
    FEATURE_MAKES_KEYS = 32,
    FEATURE_CHECKED = 64,
    FEATURE_LACKS_OFFLINE = 128,
};

#define MOST_RATES 4

/* Of the provisioned key. Records of firmware before revision 2 have the third. */
enum { ORIGIN_BROUGHT = 0x42, ORIGIN_MADE = 0x4D, ORIGIN_UNKNOWN = 0xFF };

typedef struct PACKED __attribute__((may_alias)) {
    uint32_t chip_signature;
    uint8_t features;
    uint8_t check_bits;
    uint8_t idle_seconds;
    uint32_t cache;
    uint32_t secret_slot_bytes;
    uint32_t public_slot_bytes;
    uint32_t rates[MOST_RATES]; /* 0 after the last */
    uint8_t openings;           /* see hal/lock.h */
    uint8_t key_origin;
} build_reply;

_Static_assert(sizeof(build_reply) <= sizeof(hello_reply), "the reply has no room");

enum { DATA_NONE, DATA_WHOLE, DATA_DAMAGED };

typedef struct PACKED {
    uint8_t serial[SERIAL_NUMBER_BYTES];
    uint8_t key_status;
    uint8_t key_id[KEY_ID_BYTES];
    uint32_t key_set_tag;
    uint8_t key_data;
    uint32_t counter;
    uint8_t has_public_key;
    uint8_t public_key_id[KEY_ID_BYTES];
    uint8_t prepared;
} info_reply;

typedef struct PACKED {
    uint8_t seed[SEED_BYTES];
    uint8_t key_id[KEY_ID_BYTES];
    uint8_t uses_flash;
} seed_request;

typedef struct PACKED {
    seed_request key;
    uint8_t nonce[RANDOM_BYTES];
    uint8_t replace;
} provision_request;

typedef struct PACKED {
    uint8_t key_id[KEY_ID_BYTES];
    uint8_t nonce[RANDOM_BYTES];
    uint8_t replace;
} keep_request;

typedef struct PACKED {
    uint8_t random[RANDOM_BYTES];
    uint8_t refill;
} prepare_request;

typedef struct PACKED {
    uint32_t stream_bytes;
} verify_request;

#define PIN_HASH_BYTES 16
#define PIN_LABEL_BYTES 6

/* Any other value counts as POLICY_TOUCH. */
enum { POLICY_NONE = 0xFF, POLICY_PIN = 0x50, POLICY_TOUCH = 0x2B };

typedef struct PACKED {
    uint8_t label[PIN_LABEL_BYTES]; /* tells the host which one-time password is due */
    uint8_t policy;
    uint8_t tries; /* a set bit for each that is left */
} pin_state;

typedef struct PACKED {
    pin_state state;
    uint8_t has_button;
    uint8_t serial[SERIAL_NUMBER_BYTES];
} pin_reply;

typedef struct PACKED {
    uint8_t masked_verifier[PIN_HASH_BYTES]; /* of the next password */
    uint8_t label[PIN_LABEL_BYTES];          /* likewise */
    uint8_t permitted[PIN_HASH_BYTES];       /* the hash of the request that may follow */
    uint8_t masked_password[PIN_HASH_BYTES];
} pin_proof;

/* Of a streamed signature the device keeps only the salt. */
#if MQAVR_SIGNATURE_STREAMED
#define HELD_SIGNATURE_BYTES MQAVR_SALT_BYTES
#else
#define HELD_SIGNATURE_BYTES MQAVR_SIGNATURE_BYTES
#endif

/* The AVR pads nothing, and on the PC these fields need no padding either. */
typedef struct {
    uint32_t core_cycles;
    uint32_t hash_cycles;
    union {
        uint32_t key_check_cycles; /* verification */
        uint8_t online;            /* signing */
    };
    volatile mqavr_status outcome;
    uint8_t signature[HELD_SIGNATURE_BYTES];
} work_reply;

#define WORK_REPORT_BYTES offsetof(work_reply, signature)

#endif
