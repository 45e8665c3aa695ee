/* The steps of the calls that hold the secret key. None branches on a secret. */
#ifndef MQAVR_MAYO_SIGNER_H
#define MQAVR_MAYO_SIGNER_H

#include "schemes/mayo/rows.h"

/* oil.c */

/* Fills workspace->oil. */
void mqavr_mayo_expand_seed(mqavr_sign_workspace *workspace, const uint8_t *seed);

/* Sets `rows` up for vectors of v scalars, with every word drawn, and workspace->buffers. */
void mqavr_mayo_open_rows(mayo_rows *rows, mqavr_sign_workspace *workspace);

/* Opens the stream of P1 and P2. Its key comes from the secret seed, but is public. */
void mqavr_mayo_open_public_stream(uint8_t public_seed[MAYO_PUBLIC_SEED_BYTES]);

/* Both of these, with the columns of O as the vectors. */
void mqavr_mayo_open_oil_rows(mayo_rows *rows, mqavr_sign_workspace *workspace);

/* Then adds a row of P1 O + P2 to the sums. */
void mqavr_mayo_add_oil_row(mayo_rows *rows, uint8_t row);

/* A row of O. */
void mqavr_mayo_oil_scalars(uint8_t scalars[MAYO_O], const mayo_oil *oil, uint8_t row);

/* system.c */

/* Builds workspace->system for the k vinegar vectors, which lie as in a signature. The target must
 * just have been made. workspace->oil is loaded from `derived`, unless that is 0. */
void mqavr_mayo_build_system(mqavr_sign_workspace *workspace, const uint8_t *vinegar,
                             mqavr_flash_address derived);

/* solve.c */

/* Leaves the solution in workspace->free_values. Returns 0 if the equations are dependent. */
uint8_t mqavr_mayo_solve(mqavr_sign_workspace *workspace);

#endif
