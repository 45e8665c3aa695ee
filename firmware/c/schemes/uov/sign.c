/* Fix the vinegar, factor the linear system, solve it for the oil, and mix the two. */
#include <string.h>

#include "core/coefficients.h"
#include "schemes/scheme.h"
#include "kernels/secrets.h"
#include "core/vinegar.h"

static bool factor(uov_state *state, const mqavr_secret_key *key)
{
    state->source = *key;
    mqavr_gf_to_codes(state->codes, state->vinegar, UOV_VINEGAR);
    mqavr_uov_build_system(state);
    return mq_is_regular(mqavr_gf_lu_factor(state->system, UOV_OIL, state->pivots));
}

static void finish(uint8_t *signature, const mq_message *message, uov_state *state)
{
    uint8_t *oil = signature + UOV_VINEGAR;

    coefficients_open(&state->source, STREAM_MIXING);
    memcpy(oil, message->digest, UOV_OIL);
    gf_add(oil, state->constant, UOV_OIL);
    mqavr_gf_lu_solve(oil, state->system, UOV_OIL, state->pivots);
    mqavr_gf_to_codes(state->codes, oil, UOV_OIL);
    memcpy(signature, state->vinegar, UOV_VINEGAR);
    coefficients_add_linear(signature, UOV_VINEGAR, state->codes, UOV_OIL, &state->source);
    memcpy(oil + UOV_OIL, message->salt, MQAVR_SALT_BYTES);
    coefficients_close();
}

bool mqavr_scheme_sign_attempt(uint8_t *signature, const mq_message *message,
                               const mqavr_secret_key *key, uint8_t attempt,
                               mqavr_sign_workspace *workspace)
{
    mqavr_vinegar_for_message(workspace->vinegar, UOV_VINEGAR, key->seed, attempt, message);
    if (!factor(workspace, key))
        return false;
    finish(signature, message, workspace);
    return true;
}

#if MQAVR_CAN_PREPARE

bool mqavr_scheme_prepare_attempt(mq_prepared *prepared, const mqavr_secret_key *key,
                                  const uint8_t nonce[32], uint8_t attempt)
{
    mqavr_vinegar_for_nonce(prepared->vinegar, UOV_VINEGAR, key->seed, attempt, nonce);
    return factor(prepared, key);
}

void mqavr_scheme_sign_prepared(uint8_t *signature, const mq_message *message,
                                mq_prepared *prepared)
{
    finish(signature, message, prepared);
}

#endif
