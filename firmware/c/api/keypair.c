/* The public key that belongs to a secret one. */
#include "schemes/keypair.h"

#include "api/twice.h"
#include "core/placement.h"
#include "kernels/aes.h"
#include "kernels/pause.h"
#include "kernels/secrets.h"

#if MQAVR_CHECKED

#define PIECE_SUM_BYTES 3

/* A piece that a fault has spoilt can show a part of the secret, and the key is too long to hold.
 * So a first pass keeps only a checksum of each piece, and a second hands over those that match. */
typedef struct {
    mqavr_key_writer *write;
    void *context;
    mqavr_status failure;
    uint8_t piece;
    uint8_t sums[MQ_PUBLIC_KEY_PIECES][PIECE_SUM_BYTES];
} key_passes;

#if MQ_PAUSES
/* A whole piece would take longer than a gap may. */
static void fold_piece(uint8_t *sum, const uint8_t *data, uint16_t length)
{
    enum { SLICE_BYTES = 512 };

    mqavr_wipe(sum, PIECE_SUM_BYTES);
    for (uint16_t at = 0; at < length; at += SLICE_BYTES) {
        uint8_t part[PIECE_SUM_BYTES];

        mq_pause();
        mqavr_fold(part, sizeof part, data + at, length - at < SLICE_BYTES ? length - at : SLICE_BYTES);
        for (uint8_t i = 0; i < PIECE_SUM_BYTES; i++)
            sum[i] ^= part[i];
    }
}
#else
#define fold_piece(sum, data, length) mqavr_fold(sum, PIECE_SUM_BYTES, data, length)
#endif

static bool hand_over(key_passes *passes, const uint8_t *data, uint16_t length)
{
    if (passes->write(passes->context, data, length))
        return true;
    passes->failure = MQAVR_WRITE_STOPPED;
    return false;
}

static bool note_piece(void *context, const uint8_t *data, uint16_t length)
{
    key_passes *passes = context;

    if (passes->piece >= MQ_PUBLIC_KEY_PIECES)
        return false;
    fold_piece(passes->sums[passes->piece++], data, length);
    return hand_over(passes, passes->sums[0], 0);
}

static bool confirm_piece(void *context, const uint8_t *data, uint16_t length)
{
    key_passes *passes = context;
    uint8_t sum[PIECE_SUM_BYTES];

    fold_piece(sum, data, length);
    if (passes->piece >= MQ_PUBLIC_KEY_PIECES || mqavr_table_damage() ||
        !mqavr_secrets_agree(sum, passes->sums[passes->piece++], sizeof sum))
        return false;
    return hand_over(passes, data, length);
}

static mqavr_status compute_public_key(const mqavr_secret_key *key, mqavr_key_writer *write,
                                       void *context, mqavr_sign_workspace *workspace)
{
    key_passes passes = {.write = write, .context = context, .failure = MQAVR_FAULT};
    bool whole = mqavr_scheme_public_key(key, note_piece, &passes, workspace);

    passes.piece = 0;
    mq_clear_fixed_registers();
    whole = whole && mqavr_scheme_public_key(key, confirm_piece, &passes, workspace);
    mqavr_wipe(passes.sums, sizeof passes.sums);
    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
    return whole ? MQAVR_OK : passes.failure;
}

#else

static mqavr_status compute_public_key(const mqavr_secret_key *key, mqavr_key_writer *write,
                                       void *context, mqavr_sign_workspace *workspace)
{
    return mqavr_scheme_public_key(key, write, context, workspace) ? MQAVR_OK : MQAVR_WRITE_STOPPED;
}

#endif

mqavr_status mqavr_write_public_key(const mqavr_secret_key *key, mqavr_key_writer *write,
                                    void *context, mqavr_sign_workspace *workspace)
{
    NEEDS_STACK(mqavr_sign_stack);
    NEEDS_STACK(mqavr_keypair_stack);
    if (tables_are_out_of_reach())
        return MQAVR_FAULT;
    mqavr_status status = compute_public_key(key, write, context, workspace);

    mqavr_wipe(workspace, sizeof *workspace);
    mqavr_aes_wipe();
    mqavr_scrub(MQ_SIGN_STACK_BYTES / 4);
    return status;
}
