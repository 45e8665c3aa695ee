/* 0/1-UOV's linear system, with the oil part of the central map in flash. */
#include "schemes/uov01/columns.h"

_Static_assert(UOV_OIL * UOV_OIL + UOV_SCRATCH_BYTES >= TABLE_ROOM, "no room for the tables");

void mqavr_uov_build_system(uov_state *state)
{
    const uint8_t *tables = mqavr_uov01_make_tables(SYSTEM_ROOM(state), state->vinegar);
    uint8_t *columns = state->pivots; /* not needed yet */

    mqavr_wipe(state->constant, UOV_OIL);
    mqavr_wipe(columns, UOV_OIL);
    /* The sum of all columns so far, times the step to the next variable, saves clearing it. */
    for (uint8_t j = 0; j < UOV_VINEGAR; j++) {
        uint8_t step = state->vinegar[j] ^ (j + 1 < UOV_VINEGAR ? state->vinegar[j + 1] : 0);

        mqavr_uov01_add_column(columns, j, tables, state);
        mqavr_gf_add_scaled(state->constant, columns, gf_code(step), UOV_OIL);
    }
    mqavr_gf_to_codes(state->codes, state->vinegar, UOV_VINEGAR);
    mqavr_wipe(state->system, sizeof state->system);
    coefficients_add_system(state->system, UOV_OIL, state->codes, UOV_VINEGAR, &state->source);
}
