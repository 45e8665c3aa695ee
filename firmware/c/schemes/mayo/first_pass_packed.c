/* The vinegar's terms of P1, for ten vectors.
 *
 * A column's ten scalars fill five bytes, and a table holds their 16 multiples. An element of P1 so
 * gives ten products in five loads from one address, where a page of products takes an address for
 * every two. RAM holds the tables of one chunk, so two rows take turns under them. */
#include "schemes/mayo/signer.h"

#define WORDS MAYO_PACKED_WORDS

static void pack_scalars(uint8_t *packed, const uint8_t *vinegar)
{
    for (uint8_t column = 0; column < MAYO_V; column++) {
        const uint8_t *vector = vinegar;

        for (uint8_t i = 0; i < GF16_PACKED_BYTES; i++, vector += 2 * MAYO_VECTOR_BYTES)
            *packed++ = gf16_at(vector, column) | gf16_swap(gf16_at(vector + MAYO_VECTOR_BYTES, column));
    }
}

/* Apart, so that its frame is gone while the form takes the row. */
static __attribute__((noinline)) void multiply_chunk(mayo_first_pass *pass, const mayo_chunk *chunk)
{
    uint8_t *end = gf_align(pass->tables) + GF16_PACKED_TABLES_BYTES(WORDS);

    if (chunk->column + chunk->count != pass->end_column || chunk->count > pass->table_count) {
        mqavr_gf16_packed_tables(end, pass->scalars[chunk->column], chunk->count);
        pass->end_column = chunk->column + chunk->count;
        pass->table_count = chunk->count;
        mayo_end_gap();
    }
    mqavr_gf16_dot_packed(pass->sums[chunk->row % 2], chunk->words, end, chunk->count,
                          chunk->column > chunk->row);
}

static void work_off_chunk(const mayo_rows *rows)
{
    mayo_first_pass *pass = rows->context;

    multiply_chunk(pass, &rows->waiting);
    if (mayo_row_is_done(rows)) {
        mayo_sum *sums = (mayo_sum *)rows->free_buffer + 1; /* its words are done with */

        mayo_end_gap();
        mqavr_wipe(sums - 1, sizeof *sums);
        mqavr_gf16_unpack_sums(*sums, pass->sums[rows->waiting.row % 2]);
        mqavr_mayo_form_add_row(&pass->form, sums, rows->vectors, rows->waiting.row);
    }
}

void mqavr_mayo_first_pass(mqavr_sign_workspace *workspace, const uint8_t *vinegar,
                           mqavr_flash_address derived)
{
    mayo_first_pass *pass = &workspace->first_pass;
    mayo_rows rows;

    /* No vectors are set, so `rows` only fetches the words. */
    mqavr_mayo_open_rows(&rows, pass->buffers, 0, MAYO_V);
    mayo_open_p1(&rows, workspace, derived);
    mayo_use_buffers(&rows, pass->buffers, sizeof pass->buffers);
    rows.chunk_words = WORDS;
    rows.vectors = vinegar;
    rows.after_chunk = work_off_chunk;
    rows.context = pass;
    pass->end_column = pass->table_count = 0; /* an earlier attempt has left secrets here */
    mayo_end_gap();
    pack_scalars(*pass->scalars, vinegar);
    mayo_end_gap();

    /* Chunks of about equal length, since a long one cannot be drawn behind a short one. */
    for (uint8_t row = 0; row < MAYO_V; row += 2) {
        for (uint8_t column = row, end; column < MAYO_V; column = end) {
            const uint8_t left = MAYO_V - column, chunks = (uint8_t)(left + WORDS - 1) / WORDS;

            end = column + (uint8_t)(left + chunks - 1) / chunks;
            mqavr_mayo_add_run(&rows, mayo_p1_index(row, column), row, column, end - column);
            column += column == row;
            mqavr_mayo_add_run(&rows, mayo_p1_index(row + 1, column), row + 1, column, end - column);
        }
    }
    mqavr_mayo_flush(&rows);
}
