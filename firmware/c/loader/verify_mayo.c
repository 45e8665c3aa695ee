/* MAYO's verifier reads its key from flash. The key collects in SRAM, and goes to flash only once
 * its hash has been found right. */
#include <string.h>

#include "loader/flash.h"
#include "loader/slots.h"
#include "loader/verify.h"
#include "mqavr.h"

_Static_assert((MQAVR_PUBLIC_BYTES - KEY_SEED_BYTES) % KEY_ENTRY_BYTES == 0, "whole entries");

static uint8_t key[KEY_PAGES][PAGE_BYTES];
static uint16_t taken[2];

/* The runs share these bytes, so each hashes what has reached the flash. */
static void append(uint8_t run, const uint8_t *bytes, uint8_t count)
{
    if (taken[run] <= sizeof key - count)
        memcpy(&key[0][0] + taken[run], bytes, count);
    taken[run] += count;
}

void verify_begin(uint8_t run, const uint8_t seed[KEY_SEED_BYTES])
{
    taken[run] = 0;
    append(run, seed, KEY_SEED_BYTES);
}

void verify_take(uint8_t run, const uint8_t entry[KEY_ENTRY_BYTES])
{
    append(run, entry, KEY_ENTRY_BYTES);
}

bool verify_end(uint8_t run)
{
    static mqavr_message message;
    static mqavr_verify_workspace workspace;
    static uint8_t hash[HASH_BYTES];
    const mqavr_public_key stored = {.flash = (uint32_t)KEY_PAGE * PAGE_BYTES};

    (void)run;
    for (uint8_t page = 0; page < KEY_PAGES; page++) {
        read_page(page_buffer, KEY_PAGE + page, PAGE_BYTES);
        if (memcmp(page_buffer, key[page], PAGE_BYTES) != 0)
            write_page(key[page], KEY_PAGE + page, PAGE_BYTES);
    }
    hash_flash(hash, KEY_PAGE, MQAVR_PUBLIC_BYTES);
    mqavr_init(&message);
    mqavr_update(&message, (const uint8_t *)&incoming.header, sizeof incoming.header);
    return memcmp(hash, state.key_hash, HASH_BYTES) == 0 &&
           mqavr_verify_final(incoming.signature, &message, &stored, &workspace) == MQAVR_OK;
}
