/* The dual mode of DualModeMS, verified in one pass over this stream:
 *
 *   1. the positions of the openings, three bytes each, little-endian
 *   2. the inner signatures, variable by variable
 *   3. each combination of the equations, filled up to whole bytes
 *   4. each opening: a column of the code, plane by plane, then its Merkle path
 *
 * The positions are a hash of parts 2 and 3, yet part 3 must be encoded at them as it passes. So
 * the sender announces them, and the signature is invalid unless the hash then confirms them.
 * Every byte is read once: what is checked is what was hashed. */
#include <avr/pgmspace.h>
#include <string.h>

#include "schemes/dualmodems/combination.h"
#include "schemes/scheme.h"

enum { TAG_IMAGES = 1, TAG_MIX, TAG_POSITIONS };

#define POSITION_MASK ((UINT32_C(1) << DUAL_POSITION_BITS) - 1)

static void start_challenge(shake256 *hash, uint8_t tag, const mq_message *message)
{
    mqavr_shake256_init(hash);
    mqavr_shake256_absorb(hash, &tag, 1);
    mqavr_shake256_absorb(hash, message->digest, DUAL_DIGEST_BYTES);
}

static void finish_into(shake256 *hash, void *output, size_t length)
{
    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, output, length);
}

static bool read_into(void *destination, uint16_t length, const mqavr_reader *reader)
{
    for (uint8_t *next = destination; length;) {
        uint16_t count = length < MQAVR_CHUNK_BYTES ? length : MQAVR_CHUNK_BYTES;
        const uint8_t *bytes = reader->next(reader->context, count);

        if (!bytes) {
            return false;
        }
        memcpy(next, bytes, count);
        next += count;
        length -= count;
    }
    return true;
}

/* Whether the bits of `equations` that `mix` selects sum to this bit of `expected`. */
static bool mixes_to(const uint8_t *mix, const uint8_t *equations, uint8_t expected, uint8_t bit)
{
    uint8_t sum = expected & 1 << bit;

    for (uint8_t left = DUAL_DIGEST_BYTES; left; left--) {
        sum ^= *mix++ & *equations++;
    }
    return !__builtin_parity(sum);
}

static uint32_t as_position(const uint8_t bytes[DUAL_POSITION_BYTES])
{
    return bytes[0] | (uint16_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
}

/* Reads parts 1 to 3, and leaves both challenges in the workspace. */
static mqavr_status read_commitments(const mq_message *message, const mqavr_reader *reader,
                                     mqavr_verify_workspace *work)
{
    if (!read_into(work->positions, sizeof work->positions, reader) ||
        !read_into(work->variables, sizeof work->variables, reader)) {
        return MQAVR_READ_FAILED;
    }
    start_challenge(&work->hash, TAG_MIX, message);
    mqavr_shake256_absorb(&work->hash, (const uint8_t *)work->variables, sizeof work->variables);
    finish_into(&work->hash, work->mix, sizeof work->mix);

    start_challenge(&work->hash, TAG_POSITIONS, message);
    mqavr_shake256_absorb(&work->hash, (const uint8_t *)work->mix, sizeof work->mix);
    for (uint8_t i = 0; i < DUAL_COMBINATIONS; i++) {
        if (!mqavr_dual_read_combination(&work->combinations[i], reader, work)) {
            return MQAVR_READ_FAILED;
        }
    }
    mqavr_shake256_finish(&work->hash);
    for (uint8_t opening = 0; opening < DUAL_OPENINGS; opening++) {
        uint8_t coins[DUAL_POSITION_BYTES];

        mqavr_shake256_squeeze(&work->hash, coins, sizeof coins);
        if ((as_position(coins) & POSITION_MASK) != as_position(work->positions[opening])) {
            return MQAVR_INVALID;
        }
    }
    return MQAVR_OK;
}

/* Each combination must map each inner signature to the same mix of that signature's image. */
static mqavr_status check_images(const mq_message *message, mqavr_verify_workspace *work)
{
    start_challenge(&work->hash, TAG_IMAGES, message);
    mqavr_shake256_finish(&work->hash);
    for (uint16_t lane = 0; lane < DUAL_SIGNATURES; lane++) {
        mqavr_shake256_squeeze(&work->hash, work->node, DUAL_DIGEST_BYTES);
        for (uint8_t i = 0; i < DUAL_COMBINATIONS; i++) {
            uint8_t values = work->combinations[i].values[lane / 8];
            if (!mixes_to(work->mix[i], work->node, values, lane % 8)) {
                return MQAVR_INVALID;
            }
        }
    }
    return MQAVR_OK;
}

/* The column must mix to the symbols of the combinations. Leaves its hash in work->node. */
static mqavr_status check_column(uint8_t opening, const mqavr_reader *reader,
                                 mqavr_verify_workspace *work)
{
    mqavr_shake256_init(&work->hash);
    for (uint8_t bit = 0; bit < DUAL_SYMBOL_BITS; bit++) {
        const uint8_t *plane = reader->next(reader->context, DUAL_DIGEST_BYTES);

        if (!plane) {
            return MQAVR_READ_FAILED;
        }
        mqavr_shake256_absorb(&work->hash, plane, DUAL_DIGEST_BYTES);
        for (uint8_t i = 0; i < DUAL_COMBINATIONS; i++) {
            uint8_t septet = work->combinations[i].symbols[opening].septet[bit / 7];
            if (!mixes_to(work->mix[i], plane, septet, bit % 7)) {
                return MQAVR_INVALID;
            }
        }
    }
    finish_into(&work->hash, work->node, DUAL_DIGEST_BYTES);
    return MQAVR_OK;
}

/* The path must lead from the leaf in work->node to a root of the public key. */
static mqavr_status check_path(uint32_t position, mqavr_flash_address roots,
                               const mqavr_reader *reader, mqavr_verify_workspace *work)
{
    for (uint8_t level = 0; level < DUAL_TREE_HEIGHT; level++, position >>= 1) {
        const uint8_t *sibling = reader->next(reader->context, DUAL_DIGEST_BYTES);

        if (!sibling) {
            return MQAVR_READ_FAILED;
        }
        mqavr_shake256_init(&work->hash);
        mqavr_shake256_absorb(&work->hash, position & 1 ? sibling : work->node, DUAL_DIGEST_BYTES);
        mqavr_shake256_absorb(&work->hash, position & 1 ? work->node : sibling, DUAL_DIGEST_BYTES);
        finish_into(&work->hash, work->node, DUAL_DIGEST_BYTES);
    }
    mqavr_flash_address root = roots + position * DUAL_DIGEST_BYTES;
    for (uint8_t i = 0; i < DUAL_DIGEST_BYTES; i++) {
        if (work->node[i] != pgm_read_byte_far(root + i)) {
            return MQAVR_INVALID;
        }
    }
    return MQAVR_OK;
}

mqavr_status mqavr_scheme_verify(const uint8_t *signature, const mq_message *message,
                                 mqavr_flash_address public_key, const mqavr_reader *reader,
                                 mqavr_verify_workspace *workspace)
{
    (void)signature;
    mqavr_status status = read_commitments(message, reader, workspace);

    if (status == MQAVR_OK) {
        status = check_images(message, workspace);
    }
    for (uint8_t opening = 0; opening < DUAL_OPENINGS && status == MQAVR_OK; opening++) {
        status = check_column(opening, reader, workspace);
        if (status == MQAVR_OK) {
            uint32_t position = as_position(workspace->positions[opening]);
            status = check_path(position, public_key, reader, workspace);
        }
    }
    return status;
}
