/* MQ-Sign's linear system. Sparse and linear parts lie in flash; random parts come from the AES
 * unit. */
#include <string.h>

#include "core/coefficients.h"
#include "schemes/scheme.h"

/* Equation k has the terms x[i] * x[(i + k + 1) mod v]. */
static void add_sparse_vinegar(uov_state *state)
{
    uint8_t *terms = state->scratch;

    for (uint8_t k = 0; k < UOV_OIL; k++) {
        uint8_t wrapped = k + 1, straight = UOV_VINEGAR - wrapped;

        mqavr_flash_take(terms, UOV_VINEGAR, &state->source.flash);
        mqavr_gf_multiply_codes(terms, state->codes, UOV_VINEGAR);
        state->constant[k] ^= mqavr_gf_multiply_codes(terms, state->codes + wrapped, straight) ^
                              mqavr_gf_multiply_codes(terms + straight, state->codes, wrapped);
    }
}

/* Equation k has the terms x[i] * oil[(i + k) mod o]. They are summed with column k turned back by
 * k rows, which makes each x[i] meet one whole row. */
static void add_sparse_oil(uov_state *state)
{
    uint8_t *const end = state->system + sizeof state->system;
    uint8_t *row = state->system;

    for (uint8_t i = 0; i < UOV_VINEGAR; i++) {
        mqavr_flash_take(state->scratch, UOV_OIL, &state->source.flash);
        mqavr_gf_add_scaled(row, state->scratch, state->codes[i], UOV_OIL);
        row = row + UOV_OIL == end ? state->system : row + UOV_OIL;
    }
    for (uint8_t k = 1; k < UOV_OIL; k++) {
        uint8_t *column = state->system + k, *turned = state->scratch + k, *entry;

        for (entry = column; entry < end; entry += UOV_OIL)
            *turned++ = *entry;
        memcpy(state->scratch, state->scratch + UOV_OIL, k);
        for (entry = column, turned = state->scratch; entry < end; entry += UOV_OIL)
            *entry = *turned++;
    }
}

void mqavr_uov_build_system(uov_state *state)
{
    uint32_t *cursor = &state->source.flash;

    if (MQSIGN_AFFINE) {
        mqavr_flash_take(state->constant, UOV_OIL, cursor);
        mqavr_gf_madd_flash(state->constant, UOV_OIL, state->codes, UOV_VINEGAR, cursor);
        mqavr_flash_take(state->system, sizeof state->system, cursor);
    } else {
        mqavr_wipe(state->constant, UOV_OIL);
        mqavr_wipe(state->system, sizeof state->system);
    }
    if (MQSIGN_SPARSE_VV)
        add_sparse_vinegar(state);
    mqavr_keep_alive();
    if (MQSIGN_SPARSE_VO)
        add_sparse_oil(state);
    mqavr_keep_alive();

#if !MQSIGN_SPARSE_VV || !MQSIGN_SPARSE_VO
    mqavr_aes_ofb_open(state->source.seed, STREAM_CENTRAL);
    if (!MQSIGN_SPARSE_VV)
        mqavr_stream_add_quadratic(state->constant, UOV_OIL, state->codes, UOV_VINEGAR);
    if (!MQSIGN_SPARSE_VO)
        mqavr_stream_add_system(state->system, UOV_OIL, state->codes, UOV_VINEGAR);
    mqavr_aes_stream_close();
#endif
}
