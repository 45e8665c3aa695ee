#include "loader/slots.h"

#include <string.h>

#include "core/hash/shake256.h"
#include "loader/flash.h"

#define SWAP_STEPS (2 * SLOT_PAGES)

uint8_t page_buffer[PAGE_BYTES];
uint8_t measured_tag[TAG_BYTES]; /* start.S compares it again */

void measure(uint8_t tag[TAG_BYTES], uint16_t first_page, uint16_t pages)
{
    memset(tag, 0, TAG_BYTES);
    for (uint16_t page = first_page; page < first_page + pages; page++)
        add_page_tag(tag, page, first_page);
}

void hash_flash(uint8_t hash[HASH_BYTES], uint16_t page, uint32_t length)
{
    static shake256 sponge;

    mqavr_shake256_init(&sponge);
    while (length > 0) {
        uint16_t count = length < PAGE_BYTES ? length : PAGE_BYTES;

        read_page(page_buffer, page++, count);
        mqavr_shake256_absorb(&sponge, page_buffer, count);
        length -= count;
    }
    mqavr_shake256_finish(&sponge);
    mqavr_shake256_squeeze(&sponge, hash, HASH_BYTES);
}

static bool is_tag_of(const uint8_t tag[TAG_BYTES], const application *wanted)
{
    return wanted->pages != 0 && memcmp(tag, wanted->tag, TAG_BYTES) == 0;
}

bool running_is_whole(void)
{
    measure(measured_tag, 0, state.running.pages);
    return is_tag_of(measured_tag, &state.running);
}

static void copy_page(uint16_t to, uint16_t from)
{
    if (page_is_blank(from)) {
        erase_page(to);
        return;
    }
    read_page(page_buffer, from, PAGE_BYTES);
    write_page(page_buffer, to, PAGE_BYTES);
}

/* Step 2i of the swap copies page i of the old application to the second slot, and step 2i + 1
 * page i of the new one to the first. A step overwrites only a page that has been copied, so both
 * applications are whole all the time, in places that the step's number tells.
 *
 * That number is never written down, which would wear a page out in a few dozen updates. This
 * finds it: it follows the pages from step to step, until the tags of both applications are right.
 * The step that a power cut tore is such a one, so the search ends there at the latest. */
static uint16_t find_step(void)
{
    static uint8_t old_tag[TAG_BYTES], new_tag[TAG_BYTES];
    uint16_t step = 0;

    measure(old_tag, 0, SLOT_PAGES);
    measure(new_tag, STAGING_PAGE, SLOT_PAGES);
    for (; step < SWAP_STEPS; step++) {
        if (is_tag_of(old_tag, &state.fallback) && is_tag_of(new_tag, &state.running))
            break;
        uint8_t *tag = step & 1 ? new_tag : old_tag;
        uint16_t slot = step & 1 ? STAGING_PAGE : SECOND_SLOT;

        add_page_tag(tag, step / 2, 0);
        add_page_tag(tag, slot + step / 2, slot);
    }
    return step;
}

void finish_swap(void)
{
    for (uint16_t step = find_step(); step < SWAP_STEPS; step++) {
        if (step & 1)
            copy_page(step / 2, STAGING_PAGE + step / 2);
        else
            copy_page(SECOND_SLOT + step / 2, step / 2);
    }
    state_store(PHASE_PLACED);
}

/* The second slot stays as it is, so after a power cut this simply starts again. */
void revert(void)
{
    static uint8_t tag[TAG_BYTES];

    measure(tag, SECOND_SLOT, state.fallback.pages);
    if (is_tag_of(tag, &state.fallback)) {
        for (uint16_t page = 0; page < SLOT_PAGES; page++)
            copy_page(page, SECOND_SLOT + page);
    }
    state.running = state.fallback;
    state_store(PHASE_SETTLED);
}
