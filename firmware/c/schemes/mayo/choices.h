/* What a build of MAYO chooses; config/steps/choose.h explains. */
#include "config/steps/choose.h"
#include "kernels/gf16_draw.h"
#include "schemes/mayo/parts.h"

/* The verifiers keep buffers on the stack, which the first two must reckon with. */
#define CHUNK_STACK_BYTES (450L + 30 * MQAVR_HARDENED)
#define SORTING_STACK_BYTES (most(450, (1 + MAYO_K) * sizeof(mayo_sum) + 230) + 30 * MQAVR_HARDENED)
#define COMPACT_STACK_BYTES (560L + 60 * MQAVR_PORTABLE + 30 * MQAVR_HARDENED)

/* Here MQAVR_SIGN_STACK_BYTES is that of a signer that does not verify. One that does calls the
 * verifier from so much further down, and keeps its unknowns beside the verifier's workspace. */
#define MAYO_VERIFYING_STACK_BYTES 0
#define BELOW_SIGNER_BYTES (106 + 40 * MQAVR_PORTABLE)
#define BESIDE_VERIFIER_BYTES (BELOW_SIGNER_BYTES + (long)sizeof(mayo_unknowns))

/* What a faster way may take, since it must leave the program a margin. */
FOLDED long room_for_speed(const build_choices *build, long stack_bytes)
{
    return workspace_room(build, stack_bytes) - UNASKED_MARGIN(200);
}

FOLDED long within(long low, long value, long high)
{
    return most(low, least(value, high));
}

/* ---- The keys ---- */

FOLDED long cached_words(const build_choices *build, long uncached_bytes, long all_words)
{
    const long room = most(0, least(CACHE_BYTES, build->key_flash - uncached_bytes));

    return least(room / GF16_WORD_BYTES, all_words);
}

/* Short words pay with few vectors. What a reduction feeds back must stay below 128 bits. */
#define HAS_SHORT_WORDS (MAYO_K == 5 && MAYO_M >= MAYO_PAIRS + 2 + 32)

/* For the slots' headers, and what they leave of their last pages. */
#define SLOT_ENDS_BYTES (2 * KB)

/* About what the slots of config/flash_map.h take, and never less. */
FOLDED long slots_bytes(long secret, long public, long key_flash)
{
    const long larger = most(secret, public), room = key_flash + SLOT_ENDS_BYTES;

    return SLOT_ENDS_BYTES + (2 * secret + public <= room ? 2 * secret + public
                              : secret + larger <= room   ? secret + larger
                              : secret + public <= room   ? secret + public
                                                          : larger);
}

/* With one free column a signer checks itself by short words, and with none by the public key. If
 * three separate slots leave that key no room, a session's key shares the provisioned key's. */
FOLDED void choose_self_check_key(build_choices *build, bool is_short, bool is_full)
{
    const long secret = build->secret_bytes, public = build->public_bytes;
    const long short_bytes = sizeof(mayo_oil) + MAYO_SHORT_KEY_BYTES(MAYO_P3_START);
    const long bytes = is_short ? short_bytes : is_full ? public : 0;
    const long two_slots = secret + public + SLOT_ENDS_BYTES;

    if (slots_bytes(secret, public, build->key_flash) + bytes <= build->key_flash) {
        build->sign_check_bytes = bytes;
    } else if (bytes > 0 && two_slots + most(bytes, secret) <= build->key_flash) {
        build->sign_check_bytes = bytes;
        build->key_flash = two_slots;
    }
}

FOLDED void choose_keys(build_choices *build)
{
    /* On a chip that is large enough to sign, the code takes 16 KB more than other schemes'. */
    if (build->key_flash > 64 * KB)
        build->key_flash -= 16 * KB;

    DECIDE(MAYO_SIGN_CACHED_WORDS, cached_words(build, MAYO_CACHE_OFFSET, MAYO_P2_START));
    DECIDE(MAYO_VERIFY_CACHED_WORDS, cached_words(build, MQAVR_RAW_PUBLIC_BYTES, MAYO_P3_START));
    build->secret_bytes = MAYO_CACHE_OFFSET + MAYO_SIGN_CACHED_WORDS * GF16_WORD_BYTES;
    build->public_bytes =
        MQAVR_CHECK_BITS ? MAYO_SHORT_KEY_BYTES(MAYO_TRIANGLE(MAYO_N))
                         : MQAVR_RAW_PUBLIC_BYTES + MAYO_VERIFY_CACHED_WORDS * GF16_WORD_BYTES;
    build->seed_bytes = most(build->seed_bytes, MAYO_SEED_BYTES);
    build->raw_public_bytes = MQAVR_RAW_PUBLIC_BYTES;
    if (MQAVR_CHECKED && !MQAVR_CHECK_BITS)
        choose_self_check_key(build, HAS_SHORT_WORDS && MAYO_COLUMNS == MAYO_M + 1,
                              MAYO_COLUMNS == MAYO_M);
}

/* ---- The RAM ---- */

/* A pass over the public map at k vectors, apart from its buffers. */
FOLDED long pass_bytes(long columns)
{
    return sizeof(mayo_form) + MAYO_VECTORS_BYTES(MAYO_K, columns);
}

/* Of each of two buffers that share so many bytes. More than 16 words gain a few percent at most,
 * so they are only for a user who has offered the RAM. */
FOLDED long chunk_words_in(long bytes)
{
    const long words = (bytes / 2 - MAYO_SLACK_BYTES) / GF16_WORD_BYTES;

    return within(0, words, RAM_BYTES ? GF16_MOST_WORDS : 16) / 4 * 4;
}

/* The buffers take turns with the form, the solver, k whips, and k sums and a word. */
#define LEAST_BUFFER_BYTES                               \
    most(most(sizeof(mayo_form), sizeof(mayo_solving)), \
         most(MAYO_K * MAYO_WHIP_BYTES, MAYO_TWO_CHUNKS))

/* The lean signer, apart from its buffers and unknowns. */
#define LEAN_BYTES (most(MAYO_VINEGAR_VECTORS_BYTES, sizeof(mayo_oil)) + MAYO_SYSTEM_BYTES(true))

FOLDED long signer_room(const build_choices *build, long verifying_stack_bytes)
{
    return workspace_room(build, MQAVR_SIGN_STACK_BYTES + verifying_stack_bytes) -
           build->application_stack + build->spared_stack - (long)sizeof(mayo_unknowns);
}

/* Returns the stack that verifying adds to the signer's. */
FOLDED long choose_verifier(build_choices *build, bool serves_signer)
{
    /* A margin is of no use beside a checked signer, which takes more anyway. With AES in software,
     * a signer has no use for the verifier that leaves it more room. */
    const long taken = MQAVR_CHECKED ? serves_signer * MQAVR_AES_UNIT * BESIDE_VERIFIER_BYTES
                                     : UNASKED_MARGIN(200);
    const long chunk_words =
        chunk_words_in(workspace_room(build, CHUNK_STACK_BYTES) - taken - pass_bytes(MAYO_N));
    const long rows_room = workspace_room(build, SORTING_STACK_BYTES) -
                           (long)(sizeof(mayo_form) + MAYO_K * GF16_LIST_BYTES(MAYO_N));
    const long row_words = (rows_room - taken - MAYO_SLACK_BYTES) / GF16_WORD_BYTES;

    /* A chip with little RAM gets the small verifier unasked. */
    DECIDE(MAYO_COMPACT_VERIFIER, !MQAVR_CHECK_BITS && chunk_words < MAYO_LEAST_CHUNK_WORDS);
    /* Where the AES unit sets the pace, room for two long rows keeps it busy. If more than a
     * quarter of the rows must be paired with short ones, chunks are faster. */
    const long unpaired = (row_words + 1 - 3 * MAYO_GAP_WORDS) / 2;
    DECIDE(MAYO_PAIRED_ROWS,
           GF16_POLL_EACH_WORD ? within(2, MAYO_N - unpaired, MAYO_N / 4) : MAYO_N / 2);
    DECIDE(MAYO_SORTING_VERIFIER,
           !MQAVR_CHECK_BITS && row_words >= MAYO_BUFFER_WORDS_FOR(MAYO_PAIRED_ROWS));
    /* How many words the third kind draws at a time. A row of P2 must about hide a chunk. */
    REPORT(MAYO_VERIFY_CHUNK_WORDS, GF16_POLL_EACH_WORD ? least(chunk_words, 20) : chunk_words);
    const long stack_bytes = MAYO_COMPACT_VERIFIER   ? COMPACT_STACK_BYTES
                             : MAYO_SORTING_VERIFIER ? SORTING_STACK_BYTES
                                                     : CHUNK_STACK_BYTES;
    REPORT(MQAVR_VERIFY_STACK_BYTES, stack_bytes);

    /* Signing again is faster than a slow verifier, which also draws P2. */
    const long rows_bytes = MAYO_CHUNK_BYTES(MAYO_BUFFER_WORDS_FOR(MAYO_PAIRED_ROWS));
    const bool is_fast = MAYO_SORTING_VERIFIER ? rows_bytes + BESIDE_VERIFIER_BYTES <= rows_room
                                               : MQAVR_AES_UNIT && chunk_words >= 16;
    const long deeper = most(0, stack_bytes + BELOW_SIGNER_BYTES - MQAVR_SIGN_STACK_BYTES);
    const bool has_stack = LEAN_BYTES + LEAST_BUFFER_BYTES <= signer_room(build, deeper);
    DECIDE(MAYO_FULL_SELF_CHECK, serves_signer && is_fast && has_stack);
    REPORT(MAYO_VERIFYING_STACK_BYTES, MAYO_FULL_SELF_CHECK * deeper);
    if (MAYO_FULL_SELF_CHECK) {
        build->sign_check_bits = 4 * MAYO_M;
        /* Without the AES unit, the token's static data take most of that. */
        build->spared_stack = RUNS_APPLICATION * (MQAVR_AES_UNIT ? 56 : 8);
    }
    return MAYO_FULL_SELF_CHECK * deeper;
}

FOLDED void choose_signer(const build_choices *build, long verifying_stack_bytes)
{
    const long room = signer_room(build, verifying_stack_bytes);
    const long roomy_bytes = most(MAYO_VINEGAR_VECTORS_BYTES, MAYO_OIL_VECTORS_BYTES) +
                             sizeof(mayo_oil) + MAYO_SYSTEM_BYTES(false);
    /* In the roomy way two chunks lie beside the form, or each half holds a row of P2. */
    const long roomy_buffers =
        most(LEAST_BUFFER_BYTES,
             most(sizeof(mayo_form) + MAYO_TWO_CHUNKS, 2 * MAYO_CHUNK_BYTES(MAYO_O)));

    DECIDE(MAYO_LEAN_SIGNER, roomy_bytes + roomy_buffers > room);
    DECIDE(MAYO_SIGN_BUFFER_BYTES, within(LEAST_BUFFER_BYTES, room - LEAN_BYTES, roomy_buffers));

    /* Ten vectors are packed for the pass over P1, within the room that the later passes take. A
     * buffer must hold eleven sums. */
    const long later = MAYO_SIGN_BUFFER_BYTES + (MAYO_LEAN_SIGNER ? LEAN_BYTES : roomy_bytes);
    const long for_three = MAYO_PACKED_PASS_BYTES(3) - MAYO_PACKED_PASS_BYTES(0);
    const long packed = least((later - MAYO_PACKED_PASS_BYTES(0)) / for_three * 3, GF16_MOST_PACKED_WORDS);
    const bool can_pack = MAYO_K == 2 * GF16_PACKED_BYTES && GF16_SUM_BYTES <= 60;
    DECIDE(MAYO_PACKED_WORDS, can_pack && !MQAVR_COMPACT && packed >= 12 ? packed : 0);

    /* For other sets the table of products goes to SRAM, if long chunks fit beside it. */
    const long beside_table = room - UNASKED_MARGIN(120) - pass_bytes(MAYO_V) - MAYO_PRODUCTS_BYTES;
    const long chunk_words = chunk_words_in(beside_table);
    DECIDE(MAYO_SRAM_PRODUCTS, MAY_SIGN && !MAYO_PACKED_WORDS && chunk_words >= 12);
    REPORT(MAYO_FIRST_CHUNK_WORDS, MAYO_SRAM_PRODUCTS ? chunk_words : MAYO_LEAST_CHUNK_WORDS);
}

/* Whether the table of products is copied to SRAM for the pass over a check key. */
FOLDED bool short_words_get_table(const build_choices *build)
{
    const long bytes =
        MAYO_EQUATIONS * MAYO_WHIP_BYTES + sizeof(mayo_short_pass) + MAYO_PRODUCTS_BYTES;
    const long confirming = 2 * (sizeof(mayo_unknowns) + MAYO_VECTORS_PART) + MQAVR_SIGNATURE_BYTES;

    return MQAVR_CHECK_BITS ? bytes <= room_for_speed(build, CHUNK_STACK_BYTES)
                            : bytes + confirming <= room_for_speed(build, MQAVR_SIGN_STACK_BYTES);
}

FOLDED void choose_for_scheme(build_choices *build)
{
    /* A vector and a word fill whole bytes. */
    build->has_kernels = MAYO_N % 2 == 0 && MAYO_M % 2 == 0 && MAYO_K <= 12;
    build->static_ram = GF16_DRAW_STATIC_BYTES;
    /* It stores derived data, and calls a checked signer, from further down. */
    build->application_stack = RUNS_APPLICATION * (MQAVR_CHECKED ? 88 : 72);
    build->spared_stack = RUNS_APPLICATION * MQAVR_CHECKED * MQAVR_AES_UNIT * 20;
    choose_keys(build);

    DECIDE(MAYO_SHORT_SELF_CHECK, build->sign_check_bytes > 0 && MAYO_COLUMNS > MAYO_M);
    REPORT(MAYO_SHORT_SRAM_PRODUCTS, short_words_get_table(build));
    build->sign_check_bits = MAYO_SHORT_SELF_CHECK * 8 * MAYO_CHECKED_BYTES;
    choose_signer(build, choose_verifier(build, build->sign_check_bytes && !MAYO_SHORT_SELF_CHECK));
    build->has_signer = build->derives = build->has_nist_names = true;
    build->takes_hardened = build->takes_compact = build->takes_cache = true;
    /* In the boot section the table lies in SRAM, where RAMPZ would mislead its look-ups. */
    build->takes_check_key = HAS_SHORT_WORDS && !MQAVR_BOOT_SECTION;
}
