#include "core/gf2/quadratic.h"

#include <string.h>

#include "kernels/gf.h"

#define SYSTEM_VECTORS (1 + (uint32_t)GF2_VARIABLES * (GF2_VARIABLES + 1) / 2)
#define CHUNK_VECTORS (MQAVR_CHUNK_BYTES / GF2_VECTOR_BYTES)

_Static_assert(CHUNK_VECTORS >= 1 && CHUNK_VECTORS <= UINT8_MAX, "the kernel counts in 8 bits");

typedef struct {
    const mqavr_reader *reader;
#if !MQAVR_KEY_STREAMED
    mqavr_flash_address key;
    uint8_t *chunk;
#endif
    const uint8_t *next_vector;
    uint32_t unrequested;
    uint8_t buffered;
} vector_stream;

/* Returns 0 if the reader gave up. */
static uint8_t refill(vector_stream *stream)
{
    stream->buffered = stream->unrequested < CHUNK_VECTORS ? stream->unrequested : CHUNK_VECTORS;
    stream->unrequested -= stream->buffered;
    mqavr_keep_alive();
#if MQAVR_KEY_STREAMED
    stream->next_vector =
        stream->reader->next(stream->reader->context, stream->buffered * GF2_VECTOR_BYTES);
#else
    mqavr_flash_take(stream->chunk, stream->buffered * GF2_VECTOR_BYTES, &stream->key);
    stream->next_vector = stream->chunk;
#endif
    return stream->next_vector != NULL;
}

static void consume(vector_stream *stream, uint8_t count)
{
    stream->next_vector += count * GF2_VECTOR_BYTES;
    stream->buffered -= count;
}

static void unpack(uint8_t variables[GF2_VARIABLES], const uint8_t *point)
{
    uint8_t bits = 0;

    for (uint16_t i = 0; i < GF2_VARIABLES; i++) {
        if (i % 8 == 0) {
            bits = *point++;
        }
        variables[i] = bits & 1;
        bits >>= 1;
    }
}

mqavr_status mqavr_gf2_evaluate_publicinputs(gf2_evaluation *work, const uint8_t *points,
                                             mqavr_flash_address key, const mqavr_reader *reader)
{
    vector_stream stream = {.reader = reader, .unrequested = SYSTEM_VECTORS};

#if MQAVR_KEY_STREAMED
    (void)key;
#else
    stream.key = key;
    stream.chunk = work->chunk;
#endif
    if (!refill(&stream)) {
        return MQAVR_READ_FAILED;
    }
    for (uint8_t point = 0; point < GF2_POINTS; point++) {
        unpack(work->variables[point], points + point * GF2_POINT_BYTES);
        memcpy(work->values[point], stream.next_vector, GF2_VECTOR_BYTES);
    }
    consume(&stream, 1);

    for (uint16_t row = 0; row < GF2_VARIABLES; row++) {
        uint16_t column = row;

        while (column < GF2_VARIABLES) {
            if (stream.buffered == 0 && !refill(&stream)) {
                return MQAVR_READ_FAILED;
            }
            uint16_t rest_of_row = GF2_VARIABLES - column;
            uint8_t count = rest_of_row < stream.buffered ? rest_of_row : stream.buffered;

            for (uint8_t point = 0; point < GF2_POINTS; point++) {
                if (work->variables[point][row]) {
                    mqavr_gf2_add_selected_publicinputs(work->values[point], stream.next_vector,
                                                  &work->variables[point][column], count);
                }
            }
            consume(&stream, count);
            column += count;
        }
    }
    return MQAVR_OK;
}
