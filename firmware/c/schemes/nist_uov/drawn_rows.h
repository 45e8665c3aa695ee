/* The verifier's share of P1 and P2 that comes from AES: the first NIST_DRAWN_ROWS rows of each.
 * `codes` are those of the whole point. */
#ifndef MQAVR_NIST_DRAWN_ROWS_H
#define MQAVR_NIST_DRAWN_ROWS_H

#include "mqavr.h"

/* Adds the rows' value at the point to `sum`. This way needs the least code and RAM. */
void mqavr_nist_add_drawn_rows(uint8_t *sum, const uint8_t *codes,
                               const uint8_t public_seed[NIST_SEED_BYTES]);

#if NIST_SORTS_ROWS
/* The same in two calls. Between them, mqavr_gf_sum_linked_publicinputs sorts the stream as it goes,
 * so that the stored map is summed while the AES unit runs. */
void mqavr_nist_begin_sorting(nist_sorted_rows *rows, const uint8_t *codes,
                              const uint8_t public_seed[NIST_SEED_BYTES]);
void mqavr_nist_add_sorted_rows(uint8_t *sum, nist_sorted_rows *rows);
#endif

#endif
