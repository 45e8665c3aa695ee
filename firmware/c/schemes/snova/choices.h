/* What a build of SNOVA chooses; config/steps/choose.h explains. The sizes are those of types.h. */
#include "aes_soft/aes_soft.h"
#include "config/steps/choose.h"
#include "schemes/snova/signer_choices.h"

#define SNOVA_POINTS 7
#define BLOCKS ((SNOVA_N + 3) / 4 * 4L)
#define ROUNDS (SNOVA_R > 4 ? 2 : 1)
#define HASH_STACK_BYTES (MQAVR_MESSAGE_STACK_BYTES + 50L + 30 * MQAVR_HARDENED)
#define FRAMES_BYTES (130L + 50 * MQAVR_PORTABLE + 30 * MQAVR_HARDENED)

/* The most rows of blocks that one call multiplies between two calls of mqavr_keep_alive. */
#define MOST_ROWS 32

FOLDED long divided_up(long whole, long part)
{
    return (whole + part - 1) / part;
}

/* A signer may check its work with the verifier, from further down the stack. */
FOLDED long verifier_room(const build_choices *build, long stack_bytes)
{
    return workspace_room(build, stack_bytes + self_check_stack_bytes(build));
}

FOLDED long mixer_bytes(long pairs)
{
    return 6 + 4 * pairs + SNOVA_O * 4 * ((SNOVA_R + 1) / 2);
}

/* For the codes of every block of the signature. */
#define ALL_CODES_BYTES(pairs) ((pairs == 2 ? ROUNDS : 1) * SNOVA_POINTS * BLOCKS * 2 * (pairs))

/* ---- With a prepared key ---- */

#define PREPARED_PAIRS (SNOVA_R == 5 || SNOVA_R == 6 ? 3L : 2L)
#define BLOCK_PAIRS ((SNOVA_N + 1) / 2)
#define FORM_BYTES (2 * BLOCK_PAIRS * 16 * PREPARED_PAIRS)
#define WORDS_BYTES (SNOVA_POINTS * 2 * PREPARED_PAIRS)

/* For one point. */
FOLDED long passes(long page_bytes)
{
    return divided_up(BLOCK_PAIRS, (page_bytes - SNOVA_SLACK_BYTES) / (256 * PREPARED_PAIRS));
}

/* In passes over the sums of all forms. Building the pages once more takes about as long as 32,
 * and so does computing the codes for each use, in each round. prepared.c has the planes. */
FOLDED long prepared_cost(long room, long forms)
{
    const long spare = room - forms * FORM_BYTES, plane = forms * FORM_BYTES / 4;
    const bool keeps_codes = spare >= ALL_CODES_BYTES(PREPARED_PAIRS) + 4 * WORDS_BYTES;

    if (spare < 256 * PREPARED_PAIRS + SNOVA_SLACK_BYTES)
        return 1000 + forms;
    return 32 * (divided_up(SNOVA_M, forms) + ROUNDS * !keeps_codes) + 2 * passes(spare) +
           passes(spare + plane) + 4 * passes(spare + 2 * plane);
}

FOLDED long better_forms(long room, long forms, long chunks)
{
    const long other = divided_up(SNOVA_M, chunks);

    return prepared_cost(room, other) <= prepared_cost(room, forms) ? other : forms;
}

/* RAM holds the sums of some forms. What is spare holds pages, and later codes and words. */
FOLDED void choose_prepared(const build_choices *build)
{
    const long pairs = PREPARED_PAIRS, products_bytes = ROUNDS * WORDS_BYTES * (6 - pairs);
    const long stack_bytes = most(HASH_STACK_BYTES, products_bytes + FRAMES_BYTES + 70);
    const long room = verifier_room(build, stack_bytes) - mixer_bytes(pairs);

    DECIDE(SNOVA_FORMS_AT_ONCE,
           better_forms(room, better_forms(room, better_forms(room, better_forms(room, 1, 4), 3), 2), 1));
    const long most_pairs = divided_up(BLOCK_PAIRS, divided_up(BLOCK_PAIRS * pairs, 32));
    const long sums_bytes = SNOVA_FORMS_AT_ONCE * FORM_BYTES;
    /* At last, half of the sums' place takes four folded points of each form, and a form's two sets
     * of products. With few forms these reach out of it. */
    const long folded_bytes = SNOVA_FORMS_AT_ONCE * products_bytes / SNOVA_POINTS * 4;
    const long overhang = most(0, folded_bytes + 2 * products_bytes - sums_bytes / 2);
    /* It holds a page for each pair, or the codes and the words of eight rows. */
    const long least_spare = most(256 * pairs + SNOVA_SLACK_BYTES, 16 * WORDS_BYTES + overhang);
    const long spare =
        most(least_spare, least(room - sums_bytes, 256 * pairs * most_pairs + SNOVA_SLACK_BYTES));
    const long rows = least((spare - overhang - ALL_CODES_BYTES(pairs)) / WORDS_BYTES, MOST_ROWS);

    REPORT(SNOVA_ARENA_BYTES, spare + sums_bytes);
    REPORT(SNOVA_CODE_BLOCKS, rows >= 4 ? BLOCKS : 8);
    REPORT(SNOVA_ROWS_AT_ONCE, rows >= 4 ? divided_up(SNOVA_N, divided_up(SNOVA_N, rows)) : 8);
    REPORT(SNOVA_PAIRS, pairs);
    REPORT(MQAVR_VERIFY_STACK_BYTES, stack_bytes);
    REPORT(SNOVA_KEPT_POINTS, SNOVA_POINTS);
    REPORT(SNOVA_SRAM_PRODUCTS, 0);
}

/* ---- With the bare key ---- */

#define PATCHES_BYTES 28
#define STRIP_SUMS_BYTES (2 * SNOVA_POINTS * 16)

/* A row takes four blocks, twice if the unit draws the next meanwhile, and two blocks' words. */
#define ROW_BYTES (32 * (1 + MQAVR_AES_UNIT) + 28L)

/* With the words of four blocks of the signature. */
#define FOUR_ROWS_BYTES (4 * ROW_BYTES + 2 * 28)

/* A compact build spares the flash of a prepared key. It still takes the RAM that the user grants,
 * or else enough to keep an AES unit's pace. */
FOLDED long bare_room(const build_choices *build, long stack_bytes)
{
    const long granted = least(RAM_BYTES ? RAM_BYTES : 3600L * MQAVR_AES_UNIT, chip_ram(build));
    const long messages = (sizeof(mq_message) + 1) * (MQAVR_CHECKED || MQAVR_HARDENED ? 2 : 1);
    const long others = build->static_ram + messages + stack_bytes + self_check_stack_bytes(build);

    return MQAVR_COMPACT ? granted - others : verifier_room(build, stack_bytes) - UNASKED_MARGIN(300);
}

FOLDED void choose_bare(const build_choices *build)
{
    const long stack_bytes = most(HASH_STACK_BYTES, STRIP_SUMS_BYTES + FRAMES_BYTES + 45);
    const long whole = bare_room(build, stack_bytes) - mixer_bytes(2) - PATCHES_BYTES;

    /* With AES in software, nothing saves more time for its RAM than leftovers. Every other row
     * leaves one if the rows of P11 have an odd length. */
    const long smallest = ROUNDS * 2 * 4 * 16 + FOUR_ROWS_BYTES + 4;
    const long wanted = !MQAVR_AES_UNIT && SNOVA_V % 2 ? SNOVA_N / 2 + 1 : 0;
    DECIDE(SNOVA_LEFTOVERS, most(1, least(wanted, (whole - smallest) / 10)));
    const long room = whole - ROUNDS * STRIP_SUMS_BYTES - !MQAVR_AES_UNIT * (10 * SNOVA_LEFTOVERS + 4);
    const long table_bytes = 16 * 256 + 255, kept = room - ALL_CODES_BYTES(2);
    const bool keeps_codes = kept >= 4 * ROW_BYTES;
    DECIDE(SNOVA_SRAM_PRODUCTS, !MQAVR_PORTABLE && kept >= table_bytes + 8 * ROW_BYTES);
    const long fitting = keeps_codes ? (kept - SNOVA_SRAM_PRODUCTS * table_bytes) / ROW_BYTES : 4;
    const long groups = divided_up(BLOCKS, most(4, least(fitting / 4 * 4, MOST_ROWS)));

    DECIDE(SNOVA_ROWS_AT_ONCE, divided_up(BLOCKS / 4, groups) * 4);
    REPORT(SNOVA_CODE_BLOCKS, keeps_codes ? BLOCKS : SNOVA_ROWS_AT_ONCE);
    REPORT(SNOVA_PAIRS, 2);
    REPORT(MQAVR_VERIFY_STACK_BYTES, stack_bytes);
    /* With 4, the products of a form are folded after each strip. */
    REPORT(SNOVA_KEPT_POINTS, room >= FOUR_ROWS_BYTES ? SNOVA_POINTS : 4);
}

FOLDED void choose_for_scheme(build_choices *build)
{
    /* SHAKE128 would take 20 million cycles to draw a bare key's forms. */
    const bool fits = SNOVA_KEY_HASH_BYTES + SNOVA_PREPARED_BYTES <= build->key_flash;
    DECIDE(SNOVA_BARE_KEY, SNOVA_L != 4 || (SNOVA_AES && (MQAVR_COMPACT || !fits)));

    build->has_kernels = SNOVA_L == 4;
    build->public_bytes =
        SNOVA_KEY_HASH_BYTES + (SNOVA_BARE_KEY ? MQAVR_RAW_PUBLIC_BYTES : SNOVA_PREPARED_BYTES);
    if (SNOVA_BARE_KEY) {
        build->static_ram = MQAVR_AES_UNIT ? 23 : AES_SOFT_BYTES;
        choose_bare(build);
    } else {
        choose_prepared(build);
    }
    build->has_nist_names = build->takes_hardened = build->takes_compact = true;
    choose_signer(build);
}
