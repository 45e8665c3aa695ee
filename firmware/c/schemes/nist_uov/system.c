/* The linear system of the specification's UOV.Sign, without the expanded secret key.
 *
 * For the vinegar w, the constant is w P1 w, and row k of the system is w times column k of
 * S = (P1 + P1^T) O + P2. Multiplying by w first spares forming S:
 *
 *     u[j]  = the sum over i of w[i] (P1[i][j] + P1[j][i])
 *     row k = the sum over j of w[j] P2[j][k] + O[k][j] u[j]
 *
 * A coefficient p = P1[i][j] would add w[i] p to u[j] and w[j] p to u[i], but the AES unit leaves
 * time for one product. So we keep w[j] u[j] in place of u[j]. Then p adds the same w[i] w[j] p to
 * both, and O[k][j] u[j] is divided by w[j] afterwards. A zero in w counts as a one in that
 * factor and that divisor. */
#include "kernels/aes_stream.h"
#include "kernels/secrets.h"
#include "schemes/nist_uov/field.h"
#include "schemes/scheme.h"

#define ENTRY NIST_ENTRY_BYTES

/* Once the stream is closed, the page of its table has room for the seed's expansion. */
#define SEED_HASH ((shake256 *)SCRATCH_SEED_HASH)

void mqavr_nist_expand_seed(shake256 *hash, uint8_t public_seed[NIST_SEED_BYTES],
                            const uint8_t seed[32])
{
    mqavr_shake256_init(hash);
    mqavr_shake256_absorb(hash, seed, 32);
    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, public_seed, NIST_SEED_BYTES);
}

/* The code of 1 / w, and that of one if w is zero. 3^c has the inverse 3^(255 - c), and 255 - c is
 * ~c. That is right for c = 0 too, which gives 255, the code of one. Only c = 255 would give 0, the
 * code of zero, so the mask turns it into 0 first. */
static uint8_t divisor_code(uint8_t code)
{
    return ~(code & gf_nonzero_mask(~code));
}

/* Adds a row's sum to u, and to the constant unless the mask is zero; then clears it. */
static __attribute__((noinline)) void finish_row(uint8_t *row, uint8_t *u, uint8_t *constant,
                                                 uint8_t mask)
{
    uint8_t left = ENTRY;

    do {
        uint8_t sum = *row;

        *row++ = 0;
        *u++ ^= sum;
        *constant++ ^= sum & mask;
    } while (--left);
}

/* Gives u and the constant. A row's sum borrows the start of the system, and leaves zeros there. */
static void pass_over_p1(nist_state *state)
{
    uint8_t *u = state->building.u, *row = state->building.system;

    for (uint8_t i = 0; i < NIST_VINEGAR; i++, u += ENTRY) {
        mqavr_aes_ctr_madd_pair(u, state->codes + i, NIST_VINEGAR - i, row);
        finish_row(row, u, state->constant, gf_nonzero_mask(state->codes[i]));
        mqavr_keep_alive();
    }
    mqavr_wipe(row + ENTRY, ENTRY); /* what zeros in w have suppressed */
}

/* Adds w[j] P2[j][k] + O[k][j] u[j] to each row k that is not cached. The first product takes a
 * table, which leaves the second time to hide behind the AES unit. A key without data in flash has
 * no O[.][j] at hand, and takes zeros for it here. */
static void pass_over_p2(nist_state *state)
{
    const mqavr_flash_address flash = state->key->flash;
    const uint8_t columns = NIST_HAS_DATA(flash) ? NIST_DRAWN_COLUMNS : NIST_OIL;
    uint8_t *u = state->building.u, *oil = u + NIST_VINEGAR * ENTRY + 1;

    for (uint8_t j = 0; j < NIST_VINEGAR; j++, u += ENTRY) {
        if (NIST_CACHED_COLUMNS && j > 0 && NIST_HAS_DATA(flash))
            mqavr_aes_ctr_seek(NIST_P1_BYTES + (uint32_t)j * (NIST_OIL * ENTRY));
        if (NIST_HAS_DATA(flash)) {
            uint8_t next = u[ENTRY];

            mqavr_gf_take_column(oil, columns, divisor_code(state->codes[j]),
                                 flash + NIST_CODES_OFFSET + j, NIST_VINEGAR);
            mqavr_gf_to_codes(u, u, ENTRY);
            u[ENTRY] = next;
        }
        mqavr_nist_load_products(state->codes[j]);
        mqavr_aes_ctr_spread(state->building.system, oil, columns, u);
        mqavr_keep_alive();
    }
}

/* Adds O[k][j] u[j] for a key that is only a seed, whose oil space comes vector by vector. A build
 * with a cache expects data in flash, and takes the way with less code. */
static void add_oil_times_u(nist_state *state)
{
    uint8_t *row = state->codes, *bytes = row + NIST_VINEGAR - NIST_VINEGAR_BYTES;
    uint8_t *sum = state->building.system, *u = state->building.u;

    /* Here u is divided by w, in place: u / w = u + u (1 / w + 1). That frees the codes' room. */
    for (uint8_t j = 0; j < NIST_VINEGAR; j++) {
        uint8_t *entry = u + j * ENTRY, quotient = mqavr_gf_exp[divisor_code(row[j])];

        mqavr_gf_add_scaled(entry, entry, gf_code(quotient ^ 1), ENTRY);
    }
    if (!NIST_CACHED_COLUMNS)
        mqavr_gf_make_zero_free(u, ENTRY, NIST_VINEGAR);
    mqavr_nist_expand_seed(SEED_HASH, row, state->key->seed);
    for (uint8_t k = 0; k < NIST_OIL; k++, sum += ENTRY) {
        mqavr_shake256_squeeze(SEED_HASH, bytes, NIST_VINEGAR_BYTES);
        mqavr_nist_scalars_with_sum(row, bytes, NIST_VINEGAR);
        if (NIST_CACHED_COLUMNS) {
            for (uint8_t j = 0; j < NIST_VINEGAR; j++)
                mqavr_gf_add_scaled(sum, u + j * ENTRY, row[j], ENTRY);
        } else {
            mqavr_gf_madd_sram(sum, row, NIST_VINEGAR, u);
        }
        mqavr_keep_alive();
    }
}

/* With all of S in flash, P1 gives only the constant. */
static void add_constant(nist_state *state)
{
    for (uint8_t i = 0; i != NIST_VINEGAR - NIST_CACHED_ROWS; i++) {
        mqavr_aes_ctr_madd(state->constant, state->codes + i, NIST_VINEGAR - i, state->codes[i]);
        mqavr_keep_alive();
    }
    if (NIST_CACHED_ROWS)
        mqavr_nist_add_cached_rows(state);
}

void mqavr_nist_build_system(nist_state *state)
{
    mqavr_flash_address flash = state->key->flash, cursor = flash;
    uint8_t *public_seed = state->constant;

    if (NIST_HAS_DATA(flash))
        mqavr_flash_take(public_seed, NIST_SEED_BYTES, &cursor);
    else
        mqavr_nist_expand_seed(SEED_HASH, public_seed, state->key->seed);
    mqavr_declassify(public_seed, NIST_SEED_BYTES);
    mqavr_nist_load_codes();
    mqavr_aes_ctr_open(public_seed);
    mqavr_wipe(state->constant, ENTRY);
    mqavr_wipe(&state->building, sizeof state->building);
    if (NIST_DRAWN_COLUMNS == 0 && NIST_HAS_DATA(flash)) {
        add_constant(state);
    } else {
        pass_over_p1(state);
        pass_over_p2(state);
    }
    mqavr_aes_stream_close();

    if (!NIST_HAS_DATA(flash))
        add_oil_times_u(state);
    else if (NIST_CACHED_COLUMNS)
        mqavr_nist_add_cached_columns(state);
    mqavr_wipe(SCRATCH_STREAM_TABLE, 256);
}
