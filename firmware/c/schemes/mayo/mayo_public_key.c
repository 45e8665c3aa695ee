/* The public key from the seed: P3 is O^T (P1 O + P2), folded onto its upper triangle. It gathers
 * where a signature's system would, and a word leaves only when it is whole. The lean way has room
 * for a part of the words, and so makes a pass for each part. */
#include <string.h>

#include "schemes/keypair.h"
#include "kernels/secrets.h"
#include "schemes/mayo/signer.h"

/* The number of P3[a][b] or P3[b][a], whichever lies in the upper triangle. */
static uint8_t folded_index(uint8_t a, uint8_t b)
{
    uint8_t row = a < b ? a : b, column = a ^ b ^ row;

    return (uint8_t)(row * (2 * MAYO_O - 1 - row)) / 2 + column;
}

/* Sums `count` words of P3, from number `first`. */
static void sum_part(mayo_sum *part, uint8_t first, uint8_t count, mqavr_sign_workspace *workspace)
{
    mayo_rows rows;

    mqavr_wipe(part, count * sizeof *part);
    mqavr_mayo_open_oil_rows(&rows, workspace);
    for (uint8_t row = 0; row < MAYO_V; row++) {
        uint8_t scalars[MAYO_O];

        mqavr_mayo_add_oil_row(&rows, row);
        mayo_oil_scalars(scalars, &workspace->oil, row);
        for (uint8_t a = 0; a < MAYO_O; a++) {
            for (uint8_t b = 0; b < MAYO_O; b++) {
                const uint8_t at = folded_index(a, b) - first;

                if (at < count)
                    mqavr_gf16_add_scaled(part[at], rows.sums[b], GF16_WORD_BYTES, scalars[a]);
            }
            mayo_end_gap();
        }
        mqavr_mayo_clear_sums(&rows);
    }
}

bool mqavr_scheme_public_key(const mqavr_secret_key *key, mqavr_key_writer *write, void *context,
                             mqavr_sign_workspace *workspace)
{
    enum { WORDS = MAYO_TRIANGLE(MAYO_O), PART_WORDS = MAYO_KEY_PART_WORDS };
    uint8_t *packed = workspace->for_system + MAYO_KEY_PART_OFFSET;
    mayo_sum *part = (mayo_sum *)packed;

    mayo_hold_oil(workspace, key->seed, 0);
    for (uint8_t first = 0, count; first < WORDS; first += count) {
        count = WORDS - first < PART_WORDS ? WORDS - first : PART_WORDS;
        sum_part(part, first, count, workspace);
        for (uint8_t word = 1; sizeof *part > GF16_WORD_BYTES && word < count; word++)
            memmove(packed + word * GF16_WORD_BYTES, part[word], GF16_WORD_BYTES);
        mqavr_declassify(packed, count * GF16_WORD_BYTES);
        if (first == 0 && !write(context, workspace->oil.public_seed, MAYO_PUBLIC_SEED_BYTES))
            return false;
        if (!write(context, packed, count * GF16_WORD_BYTES))
            return false;
        mayo_end_gap();
    }
    return true;
}
