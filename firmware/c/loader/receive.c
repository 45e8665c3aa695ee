/* The header is verified first, and holds the hash of the application. So no byte of that is
 * written until the signer is known, and it is checked where it then lies.
 *
 * Against faults, every check runs twice, and a passed one leaves data instead of a flag. */
#include "loader/receive.h"

#include <string.h>

#include "core/hash/shake256.h"
#include "loader/flash.h"
#include "loader/line.h"
#include "loader/slots.h"
#include "loader/verify.h"

#define SEED_START sizeof(signed_header)
#define ENTRIES_START (SEED_START + KEY_SEED_BYTES)
#define CONTENT_START (SEED_START + (uint32_t)RAW_KEY_BYTES)

#if LOADER_KEY_IN_FLASH
#define RAW_KEY_BYTES MQAVR_PUBLIC_BYTES
#else
#define RAW_KEY_BYTES (KEY_SEED_BYTES + NIST_OIL * (NIST_OIL + 1L) / 2 * KEY_ENTRY_BYTES)
#endif

_Static_assert(MQAVR_SIGNATURE_BYTES <= PAGE_BYTES, "each piece collects in page_buffer");

typedef struct {
    image_header approved; /* zeros, until this run has found the header signed and acceptable */
    uint8_t hash[HASH_BYTES];
    shake256 key_sponge;
} check;

const image_kind own_kind = {IMAGE_MAGIC, IMAGE_FORMAT, MQAVR_SET_NAME, LOADER_CHIP};
signed_header incoming;
receive_progress progress;

static check checks[2];
static uint16_t filled; /* bytes of the next piece in page_buffer */
static uint16_t first_page, next_page;
static uint8_t new_tag[TAG_BYTES];

/* A fault in the first run may have left these set, and would mislead the second alike. */
static inline __attribute__((always_inline)) void between_runs(void)
{
    __asm__ volatile("clr __zero_reg__\n\tout __RAMPZ__, __zero_reg__" : : : "memory");
}

#define TWICE(function) (function(0), between_runs(), function(1))
#define ONE_RUN static __attribute__((noinline, noclone))

ONE_RUN uint8_t judge_header(void)
{
    const image_header *header = &incoming.header;

    if (memcmp(&header->kind, &own_kind, offsetof(image_kind, set)) != 0)
        return OUTCOME_FORMAT;
    if (memcmp(header->kind.chip, own_kind.chip, sizeof own_kind.chip) != 0)
        return OUTCOME_CHIP;
    if (memcmp(header->kind.set, own_kind.set, sizeof own_kind.set) != 0 ||
        memcmp(header->key_hash, state.key_hash, HASH_BYTES) != 0)
        return OUTCOME_KEY;
    if (header->version < state.floor)
        return OUTCOME_VERSION;
    if (header->length == 0 || header->length > (uint32_t)LARGEST_PAGES * PAGE_BYTES)
        return OUTCOME_SIZE;
    return OUTCOME_MORE;
}

ONE_RUN void forget(uint8_t run)
{
    check *own = &checks[run];

    memset(&own->approved, 0, sizeof own->approved);
    memset(own->hash, 0xFF, HASH_BYTES);
    mqavr_shake256_init(&own->key_sponge);
}

void receive_header(const image_header *header)
{
    bool under_way = progress.outcome == OUTCOME_MORE || progress.outcome == OUTCOME_INSTALLED;

    progress.position -= filled;
    filled = 0;
    if (under_way && memcmp(header, &incoming.header, sizeof *header) == 0)
        return;
    TWICE(forget);
    incoming.header = *header;
    progress = (receive_progress){judge_header(), false, sizeof *header};
    /* An image that was installed, but never started, makes way. */
    if (progress.outcome == OUTCOME_MORE && state.phase != PHASE_SETTLED)
        revert();
}

ONE_RUN void take_seed(uint8_t run)
{
    mqavr_shake256_absorb(&checks[run].key_sponge, page_buffer, KEY_SEED_BYTES);
    verify_begin(run, page_buffer);
}

ONE_RUN void take_entry(uint8_t run)
{
    mqavr_shake256_absorb(&checks[run].key_sponge, page_buffer, KEY_ENTRY_BYTES);
    verify_take(run, page_buffer);
}

ONE_RUN void approve(uint8_t run)
{
    check *own = &checks[run];

    mqavr_shake256_finish(&own->key_sponge);
    mqavr_shake256_squeeze(&own->key_sponge, own->hash, HASH_BYTES);
    if (memcmp(own->hash, state.key_hash, HASH_BYTES) != 0)
        progress.outcome = OUTCOME_KEY;
    else if (verify_end(run) && judge_header() == OUTCOME_MORE)
        own->approved = incoming.header;
}

ONE_RUN void require_approval(uint8_t run)
{
    if (progress.outcome == OUTCOME_MORE &&
        memcmp(&checks[run].approved, &incoming.header, sizeof incoming.header) != 0)
        progress.outcome = OUTCOME_SIGNATURE;
}

static uint16_t slot_pages(void)
{
    return incoming.header.length <= (uint32_t)SLOT_PAGES * PAGE_BYTES ? SLOT_PAGES : LARGEST_PAGES;
}

static void end_key(void)
{
    TWICE(approve);
    TWICE(require_approval);
    progress.in_place =
        slot_pages() != SLOT_PAGES || state.running.pages != SLOT_PAGES || !running_is_whole();
    first_page = next_page = progress.in_place ? 0 : STAGING_PAGE;
}

static void erase_from(uint16_t page)
{
    for (uint16_t end = first_page + slot_pages(); page < end; page++)
        erase_page(page);
}

static uint16_t approved_pages(uint8_t run)
{
    return (checks[run].approved.length + PAGE_BYTES - 1) / PAGE_BYTES;
}

ONE_RUN void erase_rest(uint8_t run)
{
    erase_from(first_page + approved_pages(run));
}

ONE_RUN void check_content(uint8_t run)
{
    check *own = &checks[run];

    hash_flash(own->hash, first_page, (uint32_t)approved_pages(run) * PAGE_BYTES);
    if (memcmp(own->hash, own->approved.content_hash, HASH_BYTES) != 0)
        progress.outcome = OUTCOME_CONTENT;
}

/* Changes nothing if the run has found the content right. If it has not, and a fault has led here
 * all the same, the new tag is spoilt, and the application can never start. */
ONE_RUN void spoil_tag(uint8_t run)
{
    const uint8_t *found = checks[run].hash + run * TAG_BYTES;
    const uint8_t *wanted = checks[run].approved.content_hash + run * TAG_BYTES;

    for (uint8_t i = 0; i < TAG_BYTES; i++)
        new_tag[i] ^= found[i] ^ wanted[i];
}

static void install(void)
{
    uint8_t phase = progress.in_place ? PHASE_PLACED : PHASE_SWAPPING;

    state.fallback = state.running;
    if (progress.in_place)
        state.fallback.pages = 0;
    state.running.version = checks[0].approved.version;
    state.running.pages = slot_pages();
    TWICE(spoil_tag);
    memcpy(state.running.tag, new_tag, TAG_BYTES);
    memcpy(state.next_key_hash, checks[0].approved.next_key_hash, HASH_BYTES);
    state_store(phase);
    if (state.phase == PHASE_SWAPPING)
        finish_swap();
    progress.outcome = state.phase == PHASE_PLACED && running_is_whole() ? OUTCOME_INSTALLED
                                                                         : OUTCOME_WRITE_FAILED;
}

static void end_page(void)
{
    next_page++;
    if (progress.position < CONTENT_START + incoming.header.length)
        return;
    TWICE(erase_rest);
    /* The tag comes first, so a change of the slot at any time spoils it or the hash. */
    measure(new_tag, first_page, slot_pages());
    TWICE(check_content);
    if (progress.outcome == OUTCOME_MORE)
        install();
    else
        erase_from(first_page);
}

/* The image is cut into pieces: the signature, the key's seed, its entries, and pages. */
static uint16_t piece_bytes(uint32_t start)
{
    if (start < SEED_START)
        return MQAVR_SIGNATURE_BYTES;
    if (start < ENTRIES_START)
        return KEY_SEED_BYTES;
    if (start < CONTENT_START)
        return KEY_ENTRY_BYTES;
    uint32_t left = CONTENT_START + incoming.header.length - start;
    return left < PAGE_BYTES ? left : PAGE_BYTES;
}

static void take_piece(uint16_t size)
{
    if (progress.position <= SEED_START) {
        memcpy(incoming.signature, page_buffer, MQAVR_SIGNATURE_BYTES);
    } else if (progress.position <= ENTRIES_START) {
        TWICE(take_seed);
    } else if (progress.position <= CONTENT_START) {
        TWICE(take_entry);
        if (progress.position == CONTENT_START)
            end_key();
    } else {
        memset(page_buffer + size, 0xFF, PAGE_BYTES - size);
        write_page(page_buffer, next_page, PAGE_BYTES);
        end_page();
    }
}

void receive_bytes(const uint8_t *bytes, uint8_t count)
{
    while (count > 0 && progress.outcome == OUTCOME_MORE) {
        uint16_t size = piece_bytes(progress.position - filled);
        uint8_t taken = size - filled < count ? size - filled : count;

        memcpy(page_buffer + filled, bytes, taken);
        bytes += taken;
        count -= taken;
        progress.position += taken;
        filled += taken;
        if (filled >= size) {
            filled = 0;
            take_piece(size);
        }
    }
}

void receive_kept_page(uint32_t crc)
{
    if (progress.outcome != OUTCOME_MORE || progress.position < CONTENT_START || filled != 0)
        return;
    uint32_t found = CRC_START;

    read_page(page_buffer, next_page, PAGE_BYTES);
    for (uint16_t i = 0; i < PAGE_BYTES; i++)
        found = crc_add(found, page_buffer[i]);
    if (~found == crc) {
        progress.position += piece_bytes(progress.position);
        end_page();
    }
}
