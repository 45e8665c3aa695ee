/* The self-check: a second computation, which must agree before a signature is released.
 *
 * Verifying alone would not do: a signature on a zeroed or a repeated vinegar is valid, and gives
 * the key away. But vinegar and target leave just one solution. So a signature is the right one if
 * it holds the right vinegar and verifies, or if signing again gives the same bytes. */
#include "api/twice.h"
#include "core/vinegar.h"
#include "kernels/aes.h"
#include "kernels/pause.h"
#include "kernels/secrets.h"
#include "schemes/scheme.h"

#define NOINLINE __attribute__((noinline))
#define FOLDED_BYTES 8

static bool is_zero(uint8_t difference)
{
    mqavr_declassify(&difference, sizeof difference);
    return difference == 0;
}

NOINLINE bool mqavr_secrets_agree(const void *left, const void *right, uint16_t length)
{
    const uint8_t *one = left, *other = right;
    uint8_t difference = 0;

    while (length-- > 0)
        difference |= *one++ ^ *other++;
    return is_zero(difference);
}

static bool attempt_again(uint8_t *signature, const mq_message *message,
                          const mqavr_secret_key *key, const uint8_t *nonce, uint8_t attempt,
                          mqavr_sign_workspace *workspace)
{
#if MQAVR_CAN_PREPARE
    _Static_assert(sizeof(mq_prepared) == sizeof *workspace, "one stands in for the other");

    if (nonce != NULL) {
        if (!mqavr_scheme_prepare_attempt(workspace, key, nonce, attempt))
            return false;
        mqavr_scheme_sign_prepared(signature, message, workspace);
        return true;
    }
#else
    (void)nonce;
#endif
    return mqavr_scheme_sign_attempt(signature, message, key, attempt, workspace);
}

/* Each step can be undone if its byte is known, so one wrong byte always changes the result; many
 * wrong bytes leave it the same only by chance. */
NOINLINE void mqavr_fold(uint8_t *folded, uint8_t width, const uint8_t *data, uint16_t length)
{
    uint8_t carried = 0;

    mqavr_wipe(folded, width);
    for (uint8_t i = 0; length > 0; length--) {
        carried = (uint8_t)(carried << 1 | carried >> 7) + (folded[i] ^ *data++);
        folded[i] = carried;
        if (++i == width)
            i = 0;
    }
}

static NOINLINE void sign_again(uint8_t *signature, const mq_message *message,
                                const mqavr_secret_key *key, const uint8_t *nonce,
                                mqavr_sign_workspace *workspace)
{
    uint8_t attempt = 0;

    mqavr_wipe(signature, MQAVR_SIGNATURE_BYTES);
    while (!attempt_again(signature, message, key, nonce, attempt, workspace) && ++attempt != 0) {
    }
    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
}

#if !MQAVR_SIGN_CHECK_BITS && !MQ_CONFIRMS_WITHOUT_KEY

#define passes_checks(signature, message, key, nonce, self_check_key, workspace) false

#elif MQ_CONFIRMS_ITSELF

static NOINLINE bool passes_checks(uint8_t *signature, const mq_message *message,
                                   const mqavr_secret_key *key, const uint8_t *nonce,
                                   mqavr_flash_address self_check_key,
                                   mqavr_sign_workspace *workspace)
{
    mqavr_status status = nonce != NULL ? MQAVR_FAULT
        : mqavr_scheme_confirm(signature, message, key, 0, self_check_key, workspace);

    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
    return status == MQAVR_OK;
}

#else

static NOINLINE bool passes_checks(uint8_t *signature, const mq_message *message,
                                   const mqavr_secret_key *key, const uint8_t *nonce,
                                   mqavr_flash_address self_check_key,
                                   mqavr_sign_workspace *workspace)
{
    uint8_t *vinegar = (uint8_t *)(workspace + 1) - MQ_VINEGAR_BYTES, difference = 0;

    if (MQAVR_CAN_PREPARE && nonce != NULL)
        mqavr_vinegar_for_nonce(vinegar, MQ_VINEGAR_BYTES, key->seed, 0, nonce);
    else
        mqavr_scheme_vinegar_for(vinegar, message, key, 0, workspace);
    mqavr_scheme_add_vinegar_of(vinegar, signature, key, workspace);
    for (uint8_t i = 0; i < MQ_VINEGAR_BYTES; i++)
        difference |= vinegar[i];
    mqavr_wipe(workspace, sizeof *workspace);
    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
    /* The equations do not cover the salt, in whose place a fault could put any memory. */
    const uint8_t *salt = signature + MQAVR_SIGNATURE_BYTES - MQAVR_SALT_BYTES;
    if (!is_zero(difference) || !mqavr_secrets_agree(salt, message->salt, MQAVR_SALT_BYTES))
        return false;
    /* The check's time depends on the signature, as any verification's does. */
    mqavr_declassify(signature, MQAVR_SIGNATURE_BYTES);
    mq_pause();
    return mqavr_scheme_check(signature, message, self_check_key, workspace) == MQAVR_OK;
}

#endif

mqavr_status mqavr_confirm(uint8_t *signature, const mqavr_message *message,
                           const mqavr_secret_key *key, const uint8_t *nonce,
                           mqavr_flash_address self_check_key, mqavr_sign_workspace *workspace)
{
    const mq_message *copy = &message->copies[1];
    /* Of the signature before and after: signing again must not change it, and neither may a stray
     * store once it has passed the checks. The caller's scrub wipes them. */
    uint8_t folded[2][FOLDED_BYTES];

    mq_clear_fixed_registers();
    mq_pause();
    mqavr_fold(folded[0], FOLDED_BYTES, signature, MQAVR_SIGNATURE_BYTES);
    if ((self_check_key == 0 && !MQ_CONFIRMS_WITHOUT_KEY) ||
        !passes_checks(signature, copy, key, nonce, self_check_key, workspace))
        sign_again(signature, copy, key, nonce, workspace);
    mqavr_wipe(workspace, sizeof *workspace);
    mqavr_aes_wipe();
    mq_pause();
    mqavr_fold(folded[1], FOLDED_BYTES, signature, MQAVR_SIGNATURE_BYTES);
    /* Last, and with the pointer that was used: a stray one would mislead both computations. */
    bool confirmed = mqavr_secrets_agree(folded[0], folded[1], FOLDED_BYTES) &&
                     mqavr_targets_agree(message) && is_zero(mqavr_table_damage());
    return confirmed ? MQAVR_OK : MQAVR_FAULT;
}
