/* NIST UOV's linear system without the expanded key, from one pass over P1 and P2.
 *
 * With u[j] = the sum over i of w[i] * (P1[i][j] + P1[j][i]) for the vinegar w, row k of the system
 * is the sum of w[i] * P2[i][k] and of O[k][j] * u[j]. A coefficient of P1 adds the same product to
 * w[i] * u[i] and to w[j] * u[j], so those are what is summed, and the oil space is divided by w.
 * A zero in w counts as a one there. */
#include "kernels/aes_stream.h"
#include "schemes/nist_uov/field.h"
#include "schemes/scheme.h"
#include "kernels/secrets.h"

#define ENTRY NIST_ENTRY_BYTES

/* Once the stream is closed, the page of codes has room for the seed's expansion. */
#define SEED_HASH ((shake256 *)SCRATCH_SEED_HASH)

void mqavr_nist_expand_seed(shake256 *hash, uint8_t public_seed[NIST_SEED_BYTES],
                            const uint8_t seed[32])
{
    mqavr_shake256_init(hash);
    mqavr_shake256_absorb(hash, seed, 32);
    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, public_seed, NIST_SEED_BYTES);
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

static void pass_over_p1(nist_state *state)
{
    uint8_t *u = state->building.u, *row = state->building.system;

    mqavr_wipe(state->constant, ENTRY);
    mqavr_wipe(u, sizeof state->building.u);
    mqavr_wipe(row, ENTRY);
    for (uint8_t i = 0; i < NIST_VINEGAR; i++, u += ENTRY) {
        mqavr_aes_ctr_madd_pair(u, state->codes + i, NIST_VINEGAR - i, row);
        finish_row(row, u, state->constant, gf_nonzero_mask(state->codes[i]));
        mqavr_keep_alive();
    }
}

static void pass_over_p2(nist_state *state, uint8_t columns)
{
    mqavr_wipe(state->building.system, sizeof state->building.system);
    for (uint8_t i = 0; i < NIST_VINEGAR; i++) {
        if (NIST_CACHED_COLUMNS && i > 0 && columns < NIST_OIL)
            mqavr_aes_ctr_seek(NIST_P1_BYTES + (uint32_t)i * (NIST_OIL * ENTRY));
        mqavr_aes_ctr_madd(state->building.system, NULL, columns, state->codes[i], true);
        mqavr_keep_alive();
    }
}

static void add_oil_times_u(nist_state *state, uint8_t columns)
{
    mqavr_flash_address cursor = state->key->flash + NIST_CODES_OFFSET;
    uint8_t *row = state->building.oil_row, *sum = state->building.system;

    for (uint8_t *code = state->codes; code < state->codes + NIST_VINEGAR; code++)
        *code = ~(*code & gf_nonzero_mask(~*code));
    mqavr_gf_make_zero_free(state->building.u, ENTRY, NIST_VINEGAR);
    for (; columns > 0; columns--, sum += ENTRY) {
        if (state->key->flash) {
            mqavr_flash_take(row, NIST_VINEGAR, &cursor);
        } else {
            uint8_t *bytes = row + NIST_VINEGAR - NIST_VINEGAR_BYTES;

            mqavr_shake256_squeeze(SEED_HASH, bytes, NIST_VINEGAR_BYTES);
            mqavr_nist_scalars(row, bytes, NIST_VINEGAR);
        }
        row[NIST_VINEGAR] = gf_code(mqavr_gf_multiply_codes(row, state->codes, NIST_VINEGAR));
        mqavr_gf_madd_sram(sum, row, NIST_VINEGAR, state->building.u);
        mqavr_keep_alive();
    }
}

void mqavr_nist_build_system(nist_state *state)
{
    mqavr_flash_address cursor = state->key->flash;
    uint8_t *public_seed = state->building.oil_row;
    uint8_t columns = cursor ? NIST_OIL - NIST_CACHED_COLUMNS : NIST_OIL;

    if (cursor)
        mqavr_flash_take(public_seed, NIST_SEED_BYTES, &cursor);
    else
        mqavr_nist_expand_seed(SEED_HASH, public_seed, state->key->seed);
    mqavr_declassify(public_seed, NIST_SEED_BYTES);
    mqavr_nist_load_codes();
    mqavr_aes_ctr_open(public_seed);
    pass_over_p1(state);
    pass_over_p2(state, columns);
    mqavr_aes_stream_close();

    if (!cursor) {
        mqavr_nist_expand_seed(SEED_HASH, public_seed, state->key->seed);
    } else if (NIST_CACHED_COLUMNS) {
        cursor += (uint16_t)columns * NIST_VINEGAR;
        state->codes[NIST_VINEGAR] =
            gf_code(mqavr_gf_monomials(state->codes, state->codes, NIST_VINEGAR, GF_ONE));
        for (uint8_t k = columns; k < NIST_OIL; k++) {
            mqavr_gf_madd_flash(state->building.system + k * ENTRY, ENTRY, state->codes,
                                NIST_VINEGAR, &cursor);
            mqavr_keep_alive();
        }
    }
    add_oil_times_u(state, columns);
    mqavr_wipe(SCRATCH_STREAM_CODES, 256);
}
