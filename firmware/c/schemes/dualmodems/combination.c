/* A combination's coefficient bits are read in two ways: as a quadratic equation over GF(2), and,
 * 21 at a time, as a polynomial over GF(2^21) with its highest coefficient first. */
#include "schemes/dualmodems/combination.h"

#include <string.h>

#include "core/gf2/quadratic.h"

#define COEFFICIENTS (1 + (uint32_t)GF2_VARIABLES * (GF2_VARIABLES + 1) / 2)
#define SYMBOLS ((COEFFICIENTS + GF21_BITS - 1) / GF21_BITS)
#define BYTES ((COEFFICIENTS + 7) / 8)
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

_Static_assert(DUAL_SYMBOL_BITS == GF21_BITS, "the kernels know one field");
_Static_assert(MQAVR_CHUNK_BYTES % GF21_BITS == 0, "a chunk holds whole symbols");
_Static_assert(DUAL_CHUNK_SYMBOLS % DUAL_RUN_SYMBOLS == 0, "a chunk holds whole runs");

/* The equation is the sum over the rows i of x[i] * (the sum of the selected x[j] with j >= i). */
typedef struct {
    uint8_t *values;
    dual_lanes row_sum;
    uint16_t row, column;
} evaluation;

/* Spreads bytes over `count` symbols, with zeros after the last byte. */
static void unpack_symbols(gf21 *symbols, uint8_t count, const uint8_t *bytes, uint16_t length)
{
    uint8_t *septet = (uint8_t *)symbols;
    const uint8_t *end = (uint8_t *)(symbols + count), *bytes_end = bytes + length;
    uint8_t carry = 0, shift = 1;

    while (septet != end) {
        uint16_t bits = carry;
        if (shift != 0x80 && bytes != bytes_end) {
            bits |= *bytes++ * shift;
        }
        *septet++ = bits & 0x7F;
        carry = bits << 1 >> 8;
        shift = shift << 1 | shift >> 7;
    }
}

static void unpack_selectors(uint8_t *selectors, const gf21 *symbols)
{
    const uint8_t *septet = (const uint8_t *)symbols;

    for (uint8_t left = DUAL_RUN_SYMBOLS * sizeof(gf21); left; left--) {
        uint8_t bits = *septet++;
        /* Written out, since avr-gcc does not unroll: 3 cycles a bit instead of 8. */
        *selectors++ = bits & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = bits >> 1;
    }
}

/* Takes the next coefficients. Those past the last row are ignored. */
static void add_terms(evaluation *state, const dual_lanes *variables, const uint8_t *selectors,
                      uint8_t count)
{
    while (count && state->row < GF2_VARIABLES) {
        uint8_t run = SMALLER(count, GF2_VARIABLES - state->column);

        mqavr_gf2_add_selected_publicinputs(state->row_sum, variables[state->column], selectors,
                                            run);
        selectors += run;
        count -= run;
        state->column += run;
        if (state->column == GF2_VARIABLES) {
            for (uint8_t i = 0; i < sizeof(dual_lanes); i++) {
                state->values[i] ^= state->row_sum[i] & variables[state->row][i];
                state->row_sum[i] = 0;
            }
            state->column = ++state->row;
        }
    }
}

static void evaluate_chunk(evaluation *state, mqavr_verify_workspace *work, uint8_t count,
                           bool has_constant)
{
    for (uint8_t first = 0; first < count; first += DUAL_RUN_SYMBOLS) {
        uint8_t skipped = has_constant && first == 0;

        unpack_selectors(work->selectors, &work->chunk[first]);
        if (skipped && work->selectors[0]) {
            memset(state->values, 0xFF, sizeof(dual_lanes));
        }
        add_terms(state, work->variables, work->selectors + skipped,
                  sizeof work->selectors - skipped);
    }
}

/* The tables of all positions would take 20 KB, so each is built anew for every chunk. */
static void encode_chunk(gf21 *symbols, mqavr_verify_workspace *work, uint8_t count)
{
    for (uint8_t opening = 0; opening < DUAL_OPENINGS; opening++) {
        gf21 position;

        unpack_symbols(&position, 1, work->positions[opening], DUAL_POSITION_BYTES);
        mqavr_gf21_multiples(work->multiples, &position);
        mqavr_gf21_horner(&symbols[opening], work->multiples, work->chunk, count);
        mqavr_keep_alive();
    }
}

bool mqavr_dual_read_combination(dual_combination *result, const mqavr_reader *reader,
                           mqavr_verify_workspace *work)
{
    evaluation state = {.values = result->values};
    uint16_t symbols_left = SYMBOLS;

    memset(result, 0, sizeof *result);
    for (uint16_t offset = 0; offset < BYTES; offset += MQAVR_CHUNK_BYTES) {
        uint16_t length = SMALLER(BYTES - offset, MQAVR_CHUNK_BYTES);
        uint8_t count = SMALLER(symbols_left, DUAL_CHUNK_SYMBOLS);
        const uint8_t *bytes = reader->next(reader->context, length);

        if (!bytes) {
            return false;
        }
        mqavr_shake256_absorb(&work->hash, bytes, length);
        unpack_symbols(work->chunk, DUAL_CHUNK_SYMBOLS, bytes, length);
        evaluate_chunk(&state, work, count, offset == 0);
        encode_chunk(result->symbols, work, count);
        symbols_left -= count;
    }
    return true;
}
