/* The secret matrix O, and its product with the public matrices. */
#include "kernels/gf16_draw.h"
#include "kernels/secrets.h"
#include "schemes/mayo/signer.h"

void mqavr_mayo_expand_seed(mqavr_sign_workspace *workspace, const uint8_t *seed)
{
    shake256 *hash = &workspace->hashing.hash;
    mayo_oil *oil = &workspace->oil;
    uint8_t *packed = workspace->codes; /* O, row after row */
    uint8_t byte = 0;
    bool high = false;

    mqavr_shake256_init(hash);
    mqavr_shake256_absorb(hash, seed, MAYO_SEED_BYTES);
    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, oil->public_seed, sizeof oil->public_seed);
    mqavr_shake256_squeeze(hash, packed, (MAYO_V * MAYO_O + 1) / 2);
    mqavr_wipe(oil->columns, sizeof oil->columns);
    for (uint8_t row = 0; row < MAYO_V; row++) {
        for (uint8_t column = 0; column < MAYO_O; column++, high = !high) {
            byte = high ? gf16_swap(byte) : *packed++;
            gf16_add_at(oil->columns[column], row, byte & 15);
        }
    }
}

void mqavr_mayo_open_rows(mayo_rows *rows, mqavr_sign_workspace *workspace)
{
    *rows = (mayo_rows){.sums = workspace->sums + 1,
                        .codes = workspace->codes,
                        .columns = MAYO_V,
                        .first_page = gf16_first_page(mqavr_gf16_products),
                        .drawn_words = MAYO_ALL_DRAWN,
                        .form = &workspace->form,
                        .context = workspace};
    mayo_use_buffers(rows, workspace->buffers, sizeof workspace->buffers);
}

void mqavr_mayo_open_public_stream(uint8_t public_seed[MAYO_PUBLIC_SEED_BYTES])
{
    mqavr_declassify(public_seed, MAYO_PUBLIC_SEED_BYTES);
    mqavr_gf16_draw_open(public_seed, NULL);
}

void mqavr_mayo_open_oil_rows(mayo_rows *rows, mqavr_sign_workspace *workspace)
{
    mqavr_mayo_open_rows(rows, workspace);
    mqavr_mayo_set_vectors(rows, workspace->oil.columns[0], MAYO_O, MAYO_VINEGAR_BYTES);
    mqavr_mayo_open_public_stream(workspace->oil.public_seed);
}

void mqavr_mayo_add_oil_row(mayo_rows *rows, uint8_t row)
{
    mqavr_mayo_add_run(rows, mayo_p1_index(row, row), row, row, MAYO_V - row);
    mqavr_mayo_add_words(rows, rows->sums, MAYO_P2_START + row * MAYO_O, MAYO_O);
}

void mqavr_mayo_oil_scalars(uint8_t scalars[MAYO_O], const mayo_oil *oil, uint8_t row)
{
    const uint8_t *packed = &oil->columns[0][row / 2];

    for (uint8_t left = MAYO_O; left > 0; left--, packed += MAYO_VINEGAR_BYTES)
        *scalars++ = (row & 1 ? gf16_swap(*packed) : *packed) & 15;
}
