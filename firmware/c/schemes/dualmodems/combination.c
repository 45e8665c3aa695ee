/* A combination's coefficient bits are read in two ways: as a quadratic equation over GF(2), and,
 * a symbol at a time, as a polynomial over the code's field with its highest coefficient first. */
#include "schemes/dualmodems/combination.h"

#include <string.h>

#include "kernels/gf2.h"

#define COEFFICIENTS (1 + (uint32_t)GF2_VARIABLES * (GF2_VARIABLES + 1) / 2)
#define SYMBOLS ((COEFFICIENTS + DUAL_SYMBOL_BITS - 1) / DUAL_SYMBOL_BITS)
#define BYTES ((COEFFICIENTS + 7) / 8)
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

_Static_assert(SYMBOL_TOP_BITS == 6 || SYMBOL_TOP_BITS == 7, "a symbol has 20 or 21 bits");
_Static_assert(MQAVR_CHUNK_BYTES % DUAL_SYMBOL_BITS == 0, "a chunk holds whole symbols");
_Static_assert(DUAL_CHUNK_SYMBOLS % DUAL_RUN_SYMBOLS == 0, "a chunk holds whole runs");

/* The equation is the sum over the rows i of x[i] * (the sum of the selected x[j] with j >= i). */
typedef struct {
    uint8_t *values;
    dual_lanes row_sum;
    uint16_t row, column;
} evaluation;

typedef struct {
    const uint8_t *next, *end;
    uint8_t held;  /* bits that were read and not yet taken */
    uint8_t shift; /* 2 to the power of their number: a product is faster than a shift */
} bit_reader;

/* The next 6 or 7 bits, with zeros after the last byte. */
static inline __attribute__((always_inline)) uint8_t take_bits(bit_reader *reader, uint8_t width)
{
    uint16_t bits = reader->held;

    if (reader->shift < 1 << width && reader->next != reader->end) {
        bits |= *reader->next++ * reader->shift;
    }
    reader->held = bits << (8 - width) >> 8;
    reader->shift = reader->shift << (8 - width) | reader->shift >> width;
    return bits & ((1 << width) - 1);
}

static void unpack_symbols(code_symbol *symbols, uint8_t count, const uint8_t *bytes,
                           uint16_t length)
{
    bit_reader reader = {.next = bytes, .end = bytes + length, .shift = 1};

    /* cppcheck-suppress ctuuninitvar ; the symbols are only written */
    for (; count; count--, symbols++) {
        symbols->septet[0] = take_bits(&reader, 7);
        symbols->septet[1] = take_bits(&reader, 7);
        symbols->septet[2] = take_bits(&reader, SYMBOL_TOP_BITS);
    }
}

static void unpack_selectors(uint8_t *selectors, const code_symbol *symbols)
{
    const uint8_t *septet = (const uint8_t *)symbols;

    for (uint8_t left = DUAL_RUN_SYMBOLS * sizeof(code_symbol); left; left--) {
        uint8_t bits = *septet++;
        /* Written out, since avr-gcc does not unroll: 3 cycles a bit instead of 8. */
        *selectors++ = bits & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        *selectors++ = (bits >>= 1) & 1;
        if (SYMBOL_TOP_BITS == 7 || left % sizeof(code_symbol) != 1) {
            *selectors++ = bits >> 1;
        }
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
static void encode_chunk(code_symbol *symbols, mqavr_verify_workspace *work, uint8_t count)
{
    for (uint8_t opening = 0; opening < DUAL_OPENINGS; opening++) {
        code_symbol position;

        unpack_symbols(&position, 1, work->positions[opening], DUAL_POSITION_BYTES);
        mqavr_symbol_multiples(work->multiples, &position);
        mqavr_symbol_horner(&symbols[opening], work->multiples, work->chunk, count);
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
