/* The public key from the seed: P3 is O^T (P1 O + P2), folded onto its upper triangle. It gathers
 * where a signature's system would, and leaves only when it is whole. */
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

bool mqavr_scheme_public_key(const mqavr_secret_key *key, mqavr_key_writer *write, void *context,
                             mqavr_sign_workspace *workspace)
{
    enum { WORDS = MAYO_TRIANGLE(MAYO_O) };
    mayo_sum *p3 = workspace->system;
    mayo_rows rows;

    mqavr_mayo_expand_seed(workspace, key->seed);
    mqavr_mayo_open_oil_rows(&rows, workspace);
    mqavr_wipe(p3, WORDS * sizeof *p3);
    for (uint8_t row = 0; row < MAYO_V; row++) {
        uint8_t scalars[MAYO_O];

        mqavr_mayo_add_oil_row(&rows, row);
        mqavr_mayo_oil_scalars(scalars, &workspace->oil, row);
        for (uint8_t a = 0; a < MAYO_O; a++)
            for (uint8_t b = 0; b < MAYO_O; b++)
                mqavr_gf16_add_scaled(p3[folded_index(a, b)], rows.sums[b], GF16_WORD_BYTES,
                                      scalars[a]);
        mqavr_mayo_clear_sums(&rows);
    }

    uint8_t *packed = *p3;
    for (uint8_t word = 1; word < WORDS; word++)
        memmove(packed + word * GF16_WORD_BYTES, p3[word], GF16_WORD_BYTES);
    mqavr_declassify(packed, WORDS * GF16_WORD_BYTES);
    return write(context, workspace->oil.public_seed, MAYO_PUBLIC_SEED_BYTES) &&
           write(context, packed, WORDS * GF16_WORD_BYTES);
}
