/* What a scheme's choices.h works with. It defines choose_for_scheme, which fills in `build` and
 * reports its own macros.
 *
 * Choices of a key's layout are stored data. host/layouts lays keys out by the same rules, so
 * none of their numbers may change without LAYOUT_VERSION. */
#ifndef MQAVR_CONFIG_CHOOSE_H
#define MQAVR_CONFIG_CHOOSE_H

#include "config/steps/report.h"
#include "core/hash/message.h"
#include "public/stack.h"

typedef struct {
    /* Given, but a scheme may change them. */
    long key_flash; /* what the code leaves for keys */
    long seed_bytes;
    bool has_kernels; /* for the set's sizes */

    /* The keys in flash, or the public one as it is streamed. */
    long secret_bytes, public_bytes, sign_check_bits, sign_check_bytes;
    bool key_streamed, signature_streamed;
    long chunk_bytes; /* of either stream */

    long static_ram;
    long application_stack; /* of the token above a signer, beyond APPLICATION_RAM */
    long spared_stack; /* of the signer's bound, as the token does not call mqavr_sign_final */
    long saved_code;  /* of CODE_EXCESS, by slower kernels */
    bool fills_table; /* at start-up, which saves flash */

    long raw_public_bytes; /* if the device can compute a public key */
    bool has_signer, prepares, derives, has_nist_names;
    bool takes_hardened, takes_compact, takes_check_key, takes_cache, cache_needs_signer;
} build_choices;

/* The RAM that is kept for the program around the library. The token has its buffers
 * and frames there, on an ATmega a copy of its EEPROM records, and on a Dx a page of flash. A
 * checked one adds second copies of key, nonce and the PIN's transcript. */
#define APPLICATION_RAM (340 + (CHIP_IS_CLASSIC ? 150 : CHIP_HAS_AES_UNIT ? 0 : 480) + 64 * MQAVR_CHECKED)
#define PROGRAM_RAM (RUNS_APPLICATION ? APPLICATION_RAM : CHIP_SRAM_BYTES < 4 * KB ? 4 : 340)

/* What the chip leaves for the library. A signature lies in the program's memory. */
FOLDED long chip_ram(const build_choices *build)
{
    return CHIP_SRAM_BYTES - PROGRAM_RAM - (build->signature_streamed ? 0 : MQAVR_SIGNATURE_BYTES);
}

/* The most that a workspace should take, in a call with so much stack. A scheme chooses the fastest
 * way that stays within this, or else its smallest. A compact build so gets the smallest of each. */
FOLDED long workspace_room(const build_choices *build, long stack_bytes)
{
    const bool twice = MQAVR_CHECKED || MQAVR_HARDENED;
    const long message_bytes = (sizeof(mq_message) + twice) * (1 + twice);
    const long budget = RAM_BYTES ? least(RAM_BYTES, chip_ram(build)) : chip_ram(build);

    return MQAVR_COMPACT ? 0 : budget - build->static_ram - message_bytes - stack_bytes;
}

/* What a fast way leaves to the program, unless the user has said how much the library may take. */
#define UNASKED_MARGIN(bytes) (RAM_BYTES ? 0 : (bytes))

#endif
