/* 0/1-UOV's linear system, from the public map P and the oil space O instead of the central map.
 *
 * With u[j] = the sum over i of w[i] * (P[i][j] + P[j][i]) for the vinegar w, row k of the system
 * is the sum of w[i] * P[i][v + k] and of O[k][j] * u[j]. */
#include "schemes/uov01/columns.h"

/* The tables lie in the system's room at first, and later in that of u. */
#define U_BYTES ((UOV_VINEGAR + 1) * UOV_OIL)
#define U_OFFSET (UOV_SCRATCH_BYTES - U_BYTES)
_Static_assert(UOV_OIL * UOV_OIL + U_OFFSET >= TABLE_ROOM, "no room for tables beside u");
_Static_assert(UOV_SCRATCH_BYTES >= TABLE_ROOM, "no room for tables beside the system");

void mqavr_uov_build_system(uov_state *state)
{
    uint8_t *u = state->scratch + U_OFFSET, *row = u;
    const uint8_t *tables = mqavr_uov01_make_tables(SYSTEM_ROOM(state), state->vinegar);
    uint8_t index = 0;

    mqavr_wipe(state->constant, UOV_OIL);
    mqavr_wipe(u, U_BYTES);
    for (uint8_t j = 0; j < UOV_VINEGAR; j++, row += UOV_OIL) {
        mqavr_uov01_add_column(row, index++, tables, state);
        mqavr_gf_add_scaled(state->constant, row, gf_code(state->vinegar[j]), UOV_OIL);
        mqavr_uov01_add_column(row, index++, tables, state);
    }

    mqavr_gf_make_zero_free(u, UOV_OIL, UOV_VINEGAR);
    mqavr_wipe(state->system, sizeof state->system);
    coefficients_open(&state->source, STREAM_MIXING);
    for (row = state->system; row < state->system + sizeof state->system; row += UOV_OIL) {
        coefficients_read(state->codes, UOV_VINEGAR, &state->source);
        state->codes[UOV_VINEGAR] =
            gf_code(mqavr_gf_monomials(state->codes, state->codes, UOV_VINEGAR, GF_ONE));
        mqavr_gf_madd_sram(row, state->codes, UOV_VINEGAR, u);
        mqavr_keep_alive();
    }
    coefficients_close();

    tables = mqavr_uov01_make_tables(state->scratch, state->vinegar);
    for (row = state->system; row < state->system + sizeof state->system; row += UOV_OIL)
        mqavr_uov01_add_column(row, index++, tables, state);
}
