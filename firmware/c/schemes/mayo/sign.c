/* Signing: draw k vinegar vectors u_i, solve the linear system for their oil values x_i, and give
 * out (u_i + O x_i, x_i). The u_i wait in the signature's own buffer. */
#include "kernels/secrets.h"
#include "schemes/mayo/signer.h"

#define SALT(signature) ((signature) + MAYO_K * MAYO_VECTOR_BYTES)

static void absorb_with_seed(shake256 *hash, const uint8_t *digest, const uint8_t *salt,
                             const uint8_t *seed)
{
    mqavr_shake256_init(hash);
    mqavr_shake256_absorb(hash, digest, MQ_DIGEST_BYTES);
    mqavr_shake256_absorb(hash, salt, MQAVR_SALT_BYTES);
    mqavr_shake256_absorb(hash, seed, MAYO_SEED_BYTES);
}

/* salt = H(digest, randomizer, seed) */
static void make_salt(uint8_t *salt, const mq_message *message, const uint8_t *seed, shake256 *hash)
{
    absorb_with_seed(hash, message->digest, message->salt, seed);
    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, salt, MQAVR_SALT_BYTES);
    mqavr_declassify(salt, MQAVR_SALT_BYTES);
}

/* The vinegar and the free values are H(digest, salt, seed, attempt). */
static void draw_vinegar(uint8_t *signature, const uint8_t *digest, const uint8_t *seed,
                         uint8_t attempt, mqavr_sign_workspace *workspace)
{
    shake256 *hash = &workspace->hashing.hash;

    absorb_with_seed(hash, digest, SALT(signature), seed);
    mqavr_shake256_absorb(hash, &attempt, 1);
    mqavr_shake256_finish(hash);
    mqavr_wipe(signature, MAYO_K * MAYO_VECTOR_BYTES);
    for (uint8_t i = 0; i < MAYO_K; i++, signature += MAYO_VECTOR_BYTES) {
        mqavr_shake256_squeeze(hash, signature, MAYO_VINEGAR_BYTES);
        if (MAYO_V % 2)
            signature[MAYO_V / 2] &= 15;
    }
    if (MAYO_HAS_FREE_COLUMNS)
        mqavr_shake256_squeeze(hash, workspace->free_values, sizeof workspace->free_values);
    else
        mqavr_wipe(workspace->free_values, sizeof workspace->free_values);
}

static void add_oil(uint8_t *vector, const mqavr_sign_workspace *workspace)
{
    for (uint8_t j = 0; j < MAYO_COLUMNS; vector += MAYO_VECTOR_BYTES) {
        for (uint8_t column = 0; column < MAYO_O; column++, j++) {
            uint8_t value = gf16_at(workspace->free_values, j);

            mqavr_gf16_add_scaled(vector, workspace->oil.columns[column], MAYO_VINEGAR_BYTES,
                                  value);
            gf16_add_at(vector, MAYO_V + column, value);
        }
    }
}

bool mqavr_scheme_sign_attempt(uint8_t *signature, const mq_message *message,
                               const mqavr_secret_key *key, uint8_t attempt,
                               mqavr_sign_workspace *workspace)
{
    if (key->flash == 0)
        mqavr_mayo_expand_seed(workspace, key->seed);
    make_salt(SALT(signature), message, key->seed, &workspace->hashing.hash);
    draw_vinegar(signature, message->digest, key->seed, attempt, workspace);
    mqavr_mayo_target(&workspace->hashing, message->digest, SALT(signature));
    mqavr_mayo_build_system(workspace, signature, key->flash);
    if (!mq_is_regular(mqavr_mayo_solve(workspace)))
        return false;
    add_oil(signature, workspace);
    return true;
}
