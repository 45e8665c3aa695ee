/* Coefficients that the AES unit draws while the CPU works on the previous block. The unit belongs
 * to the stream from its opening to mqavr_aes_stream_close. */
#ifndef MQAVR_AES_STREAM_H
#define MQAVR_AES_STREAM_H

#include <stdbool.h>
#include <stdint.h>

#include "kernels/gf.h"

/* aes.inc repeats the offsets. */
typedef struct {
    uint8_t block[16];
    uint8_t key[16];
    uint8_t available;  /* unread bytes at the end of the block */
    uint8_t counter[3]; /* the next to be encrypted, little-endian */
    uint8_t kernel_scratch[3];
} aes_stream_state;

extern aes_stream_state mqavr_aes_stream;

/* Waits for the unit, and wipes the stream. */
void mqavr_aes_stream_close(void);

/* A seed key's coefficients: output-feedback mode, with seed[0..15] as the key. The initial value
 * is seed[16..31], with `number` added to its first byte. Each byte is read as a code (gf.h), so
 * zero is as likely as any other element. */
void mqavr_aes_ofb_open(const uint8_t seed[32], uint8_t number);

void mqavr_aes_ofb_read(uint8_t *bytes, uint8_t count);

/* For each of `count` rows: draws `width` coefficients and adds them, times the row's code in
 * `codes` and the scalar, to the values in `sum`. With a `growth` of 1 each row is one longer at
 * its end, and with -1 one shorter at its start. */
void mqavr_aes_ofb_madd(uint8_t *sum, uint8_t width, const uint8_t *codes, uint8_t count,
                        int8_t growth, uint8_t scalar);

/* The public matrices of NIST UOV: counter mode, in entries of AES_CTR_WIDTH bytes.
 * The caller first fills SCRATCH_STREAM_CODES with the code of each byte. */
void mqavr_aes_ctr_open(const uint8_t key[16]);
void mqavr_aes_ctr_seek(uint32_t offset);

/* Draws `count` entries. Adds entry i, times scalar * codes[i], to `sum`; or with `spread`, times
 * the scalar alone, to the i-th of `count` sums. */
void mqavr_aes_ctr_madd(uint8_t *sum, const uint8_t *codes, uint8_t count, uint8_t scalar,
                        bool spread);

/* Draws `count` entries, and multiplies entry i by codes[0] and codes[i], taking a zero for a one.
 * Adds that to the i-th sum of `columns` unless codes[0] is zero, and to `row` unless codes[i] is.
 * `row` is followed by AES_CTR_WIDTH bytes of scratch. */
void mqavr_aes_ctr_madd_pair(uint8_t *columns, const uint8_t *codes, uint8_t count, uint8_t *row);

/* The kernels behind opening and closing. */
void mqavr_aes_ofb_start(void);
void mqavr_aes_ctr_start(void);
void mqavr_aes_stream_stop(void);

#endif
