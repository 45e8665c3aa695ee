/* A secret key's coefficients, taken in order: from the AES unit if MQ_KEY_SEEDED, else from flash.
 *
 * `source` is a copy of the key, whose flash address moves on. `codes` are as gf_to_codes leaves
 * them, and each function adds to its sums. */
#ifndef MQAVR_COEFFICIENTS_H
#define MQAVR_COEFFICIENTS_H

#include "kernels/aes_stream.h"
#include "kernels/gf.h"
#include "mqavr.h"

/* A seed gives two streams, so that online signing can start at the second. */
#define STREAM_CENTRAL 0
#define STREAM_MIXING 1

#define MONOMIAL_BYTES 255

/* Each adds the triangular form in `count` variables, with `width` equations. */
void mqavr_flash_add_quadratic(uint8_t *sum, uint8_t width, const uint8_t *codes, uint8_t count,
                         uint8_t monomials[MONOMIAL_BYTES], uint32_t *cursor);
void mqavr_stream_add_quadratic(uint8_t *sum, uint8_t width, const uint8_t *codes, uint8_t count);

/* Adds `size` linear maps, one to each row of a square system. */
void mqavr_stream_add_system(uint8_t *system, uint8_t size, const uint8_t *codes, uint8_t count);

#if MQ_KEY_SEEDED

#define coefficients_open(source, stream) mqavr_aes_ofb_open((source)->seed, stream)
#define coefficients_close() mqavr_aes_stream_close()
#define coefficients_read(codes, count, source) mqavr_aes_ofb_read(codes, count)
#define coefficients_add_linear(sum, width, codes, count, source) \
    mqavr_aes_ofb_madd(sum, width, codes, count, 0, GF_ONE)
#define coefficients_add_system(system, size, codes, count, source) \
    mqavr_stream_add_system(system, size, codes, count)
#define coefficients_add_quadratic(sum, width, codes, count, monomials, source) \
    mqavr_stream_add_quadratic(sum, width, codes, count)

#else

#define coefficients_open(source, stream) ((void)0)
#define coefficients_close() ((void)0)
#define coefficients_read(codes, count, source) mqavr_flash_take(codes, count, &(source)->flash)
#define coefficients_add_linear(sum, width, codes, count, source) \
    mqavr_gf_madd_flash(sum, width, codes, count, &(source)->flash)
#define coefficients_add_system(system, size, codes, count, source) \
    mqavr_gf_madd_flash(system, (size) * (size), codes, count, &(source)->flash)
#define coefficients_add_quadratic(sum, width, codes, count, monomials, source) \
    mqavr_flash_add_quadratic(sum, width, codes, count, monomials, &(source)->flash)

#endif
#endif
