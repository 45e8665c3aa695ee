/* The check key's entries are summed in the order of their monomials' codes, as in
 * public_map/linked.c, but in batches, since RAM has no room for a node for each. */
#include "core/check_key.h"

#include "kernels/gf_public.h"
#include "kernels/pause.h"
#include "kernels/secrets.h"

#define BANK_BYTES 0x10000UL
/* Up to 48 bytes of this file's frames and the kernel's, and 36 in which an interrupt can save every
 * register. A signer is deepest here. */
#define STACK_BYTES 84

typedef struct {
    uint8_t sum[CHECK_KEY_WIDEST];
    uint8_t digest[PUBLIC_MAP_EQUATIONS + 1]; /* codes */
    uint16_t nodes[];
} check_room;

_Static_assert(sizeof(check_room) == CHECK_KEY_ROOM(0), "see public_map/params.h");

typedef struct {
    check_room *room;
    uint16_t *node; /* the next free one */
    uint16_t most;  /* entries in a batch */
    uint16_t left;  /* entries that this batch still takes */
    mqavr_flash_address entries;
    uint8_t width;
} batching;

/* A batch ends where the nodes do, or with the last entry that begins in its bank of flash. */
static void begin_batch(batching *batch)
{
    uint16_t others_in_bank = (uint16_t)(BANK_BYTES - 1 - batch->entries) / batch->width;

    batch->node = batch->room->nodes;
    batch->left = others_in_bank < batch->most ? others_in_bank + 1 : batch->most;
}

static void sum_batch(batching *batch)
{
    check_room *room = batch->room;

    mqavr_gf_check_linked_publicinputs(room->sum, batch->width, room->nodes, batch->entries);
    batch->entries += (uint32_t)(uint16_t)(batch->node - room->nodes) * batch->width;
    mqavr_keep_alive();
}

/* Links the next `count` entries, whose monomials are scalar * codes[i]. A zero follows them. */
static __attribute__((noinline)) void link_row(batching *batch, uint8_t scalar, uint8_t *codes,
                                               uint16_t count)
{
    while (count > batch->left) {
        uint8_t *end = codes + batch->left, beyond = *end;

        *end = 0;
        batch->node = mqavr_gf_link_row_publicinputs(batch->node, scalar, codes, end);
        *end = beyond;
        codes = end;
        count -= batch->left;
        sum_batch(batch);
        begin_batch(batch);
    }
    batch->left -= count;
    batch->node = mqavr_gf_link_row_publicinputs(batch->node, scalar, codes, codes + count);
}

mqavr_status mqavr_check_point(uint8_t *point, const uint8_t *digest, mqavr_flash_address key,
                               uint8_t width, uint8_t *room, uint16_t batch)
{
    check_room *work = (check_room *)room;
    batching current = {.room = work, .most = batch, .entries = key, .width = width};
    uint8_t difference = 0;

    mqavr_gf_to_codes(work->digest, digest, PUBLIC_MAP_EQUATIONS);
    point[CHECK_KEY_VARIABLES] = work->digest[PUBLIC_MAP_EQUATIONS] = 0;
    mqavr_wipe(work->sum, sizeof work->sum);
    begin_batch(&current);
    for (uint16_t count = CHECK_KEY_VARIABLES; count > 0; count--, point++) {
        link_row(&current, *point, point, count);
        if (count % 8 == 0)
            mq_pause();
    }
    link_row(&current, GF_ONE, work->digest, PUBLIC_MAP_EQUATIONS);
    sum_batch(&current);

    /* An invalid signature's sums would tell a forger one linear relation of R each. */
    for (uint8_t i = 0; i < sizeof work->sum; i++)
        difference |= work->sum[i];
    difference = gf_nonzero_mask(difference);
    mqavr_wipe(work->sum, sizeof work->sum);
    mqavr_declassify(&difference, 1);
    mqavr_scrub(STACK_BYTES / 4);
    return difference ? MQAVR_INVALID : MQAVR_OK;
}
