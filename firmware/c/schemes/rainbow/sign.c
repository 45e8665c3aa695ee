/* Rainbow: undo the map on the equations, solve two UOV layers, and apply the map on the
 * variables. The signature's buffer holds the variables throughout. */
#include <string.h>

#include "core/coefficients.h"
#include "schemes/scheme.h"
#include "kernels/secrets.h"
#include "core/vinegar.h"

#define FIRST_KNOWN RAINBOW_VINEGAR
#define SECOND_KNOWN (RAINBOW_VINEGAR + RAINBOW_OIL_1)

/* sum += values times the key's next matrix. */
static void add_image(uint8_t *sum, uint8_t width, const uint8_t *values, uint8_t count,
                      mqavr_sign_workspace *work)
{
    mqavr_gf_to_codes(work->codes, values, count);
    coefficients_add_linear(sum, width, work->codes, count, &work->source);
}

/* Replaces the right sides, which follow the known variables, by the layer's oil. */
static uint8_t solve_layer(uint8_t *variables, uint8_t known, uint8_t oils,
                           mqavr_sign_workspace *work)
{
    uint8_t *oil = variables + known;

    mqavr_gf_to_codes(work->codes, variables, known);
    coefficients_add_quadratic(oil, oils, work->codes, known, work->monomials, &work->source);
    mqavr_wipe(work->system, oils * oils);
    coefficients_add_system(work->system, oils, work->codes, known, &work->source);
    uint8_t regular = mqavr_gf_lu_factor(work->system, oils, work->pivots);
    mqavr_gf_lu_solve(oil, work->system, oils, work->pivots);
    mqavr_keep_alive();
    return regular;
}

bool mqavr_scheme_sign_attempt(uint8_t *signature, const mq_message *message,
                               const mqavr_secret_key *key, uint8_t attempt,
                               mqavr_sign_workspace *work)
{
    uint8_t *first = signature + FIRST_KNOWN, *second = signature + SECOND_KNOWN;

    mqavr_vinegar_for_message(signature, RAINBOW_VINEGAR, key->seed, attempt, message);
    work->source = *key;
    coefficients_open(key, STREAM_CENTRAL);
    memcpy(first, message->digest, MQ_DIGEST_BYTES);
    add_image(first, RAINBOW_OIL_1, second, RAINBOW_OIL_2, work);
    uint8_t regular = solve_layer(signature, FIRST_KNOWN, RAINBOW_OIL_1, work);
    regular &= solve_layer(signature, SECOND_KNOWN, RAINBOW_OIL_2, work);
    add_image(signature, FIRST_KNOWN, first, RAINBOW_OIL_1, work);
    add_image(signature, SECOND_KNOWN, second, RAINBOW_OIL_2, work);
    memcpy(second + RAINBOW_OIL_2, message->salt, MQAVR_SALT_BYTES);
    coefficients_close();
    return mq_is_regular(regular);
}
