/* The public key from the seed: P3 = Upper(O^T P1 O + O^T P2), as in UOV's CompactKeyGen.
 *
 * For the oil vectors o[k] and the columns P2[k], that is
 *
 *   P3[k][k] = o[k] P1 o[k]          + o[k] P2[k]
 *   P3[k][j] = o[k] (P1 + P1^T) o[j] + o[k] P2[j] + o[j] P2[k]      for j > k.
 *
 * Signing with o[k] as its vinegar computes all but the last term: row j of its system is the first
 * two terms of P3[k][j], where for j = k the first vanishes, and its constant is o[k] P1 o[k].
 * Each term alone would give the oil space away, so only finished rows are handed out. */
#include <string.h>

#include "schemes/keypair.h"
#include "kernels/aes_stream.h"
#include "kernels/secrets.h"
#include "schemes/nist_uov/field.h"

#if MQAVR_CAN_MAKE_KEYS

#define ENTRY NIST_ENTRY_BYTES
#define SEED_HASH ((shake256 *)SCRATCH_SEED_HASH)

/* Into building.u, which the finished system no longer needs. */
static void draw_column_of_p2(nist_state *state, const uint8_t *public_seed, uint8_t column)
{
    const uint8_t one = GF_ONE;
    uint8_t *entry = state->building.u;

    mqavr_wipe(entry, NIST_VINEGAR * ENTRY);
    mqavr_nist_load_codes();
    mqavr_aes_ctr_open(public_seed);
    for (uint8_t i = 0; i < NIST_VINEGAR; i++, entry += ENTRY) {
        mqavr_aes_ctr_seek(NIST_P1_BYTES + ((uint32_t)i * NIST_OIL + column) * ENTRY);
        mqavr_aes_ctr_madd(entry, &one, 1, GF_ONE);
    }
    mqavr_aes_stream_close();
}

/* Adds o[j] P2[k] to each row j > k, and keeps o[k + 1] as the next vinegar. */
static void add_later_oil_vectors(nist_state *state, uint8_t k)
{
    uint8_t *bytes = state->codes + NIST_VINEGAR - NIST_VINEGAR_BYTES;
    uint8_t *sum = state->building.system;

    mqavr_nist_expand_seed(SEED_HASH, bytes, state->key->seed);
    for (uint8_t j = 0; j < NIST_OIL; j++, sum += ENTRY) {
        mqavr_shake256_squeeze(SEED_HASH, bytes, NIST_VINEGAR_BYTES);
        if (j <= k)
            continue;
        if (j == k + 1)
            memcpy(state->vinegar, bytes, NIST_VINEGAR_BYTES);
        mqavr_nist_scalars(state->codes, bytes, NIST_VINEGAR);
        for (uint8_t i = 0; i < NIST_VINEGAR; i++)
            mqavr_gf_add_scaled(sum, state->building.u + i * ENTRY, state->codes[i], ENTRY);
        mqavr_keep_alive();
    }
    mqavr_wipe(SEED_HASH, 256);
}

bool mqavr_scheme_public_key(const mqavr_secret_key *key, mqavr_key_writer *write, void *context,
                             mqavr_sign_workspace *workspace)
{
    uint8_t public_seed[NIST_SEED_BYTES];
    uint8_t *row = workspace->building.system;

    mqavr_nist_expand_seed(SEED_HASH, public_seed, key->seed);
    mqavr_shake256_squeeze(SEED_HASH, workspace->vinegar, NIST_VINEGAR_BYTES);
    mqavr_wipe(SEED_HASH, 256);
    mqavr_declassify(public_seed, sizeof public_seed);
    if (!write(context, public_seed, sizeof public_seed))
        return false;

    workspace->key = key;
    for (uint8_t k = 0; k < NIST_OIL; k++, row += ENTRY) {
        mqavr_nist_scalars(workspace->codes, workspace->vinegar, NIST_VINEGAR);
        mqavr_nist_build_system(workspace);
        gf_add(row, workspace->constant, ENTRY);
        draw_column_of_p2(workspace, public_seed, k);
        add_later_oil_vectors(workspace, k);

        uint16_t length = (uint16_t)(NIST_OIL - k) * ENTRY;
        for (uint16_t done = 0; done < length; done += ENTRY)
            mqavr_nist_from_pairs(row + done, ENTRY);
        mqavr_declassify(row, length);
        if (!write(context, row, length))
            return false;
    }
    return true;
}

#endif
