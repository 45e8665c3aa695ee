/* UOV's linear system, from the dense central map. */
#include "core/coefficients.h"
#include "schemes/scheme.h"

_Static_assert(UOV_OIL * UOV_OIL + UOV_SCRATCH_BYTES >= MONOMIAL_BYTES, "see params.h");

void mqavr_uov_build_system(uov_state *state)
{
    coefficients_open(&state->source, STREAM_CENTRAL);
    mqavr_wipe(state->constant, UOV_OIL);
    coefficients_add_quadratic(state->constant, UOV_OIL, state->codes, UOV_VINEGAR,
                               SYSTEM_ROOM(state), &state->source);
    mqavr_wipe(state->system, sizeof state->system);
    coefficients_add_system(state->system, UOV_OIL, state->codes, UOV_VINEGAR, &state->source);
    coefficients_close();
}
