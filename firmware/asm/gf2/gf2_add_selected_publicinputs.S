/* void mqavr_gf2_add_selected_publicinputs(uint8_t *sum, const uint8_t *vectors,
 *                                    const uint8_t *selectors, uint8_t count)
 *
 * XORs into `sum` each vector whose selector is 1. The time depends on the selectors. The sum
 * stays in registers, so a vector of more than 16 bytes takes one pass for each slice of 16.
 *
 * In:      r25:r24 sum        GF2_VECTOR_BYTES (1 to 255) in SRAM
 *          r23:r22 vectors    `count` vectors in SRAM
 *          r21:r20 selectors  `count` bytes in SRAM, each 0 or 1
 *          r18     count      1 to 255
 * Spoils:  r0, r19, r22-r27, r30, r31
 * Stack:   one byte for each of a slice
 * Cycles:  for each slice, 3 a byte and 8 to 10 more if the vector is selected, 9 if it is not
 */
#include "kernel.inc"

#define sum r24
#define vectors r22
#define selectors r20
#define count r18
#define remaining r19
#define TOTAL 2

#if GF2_VECTOR_BYTES < 16
#define SLICE_BYTES GF2_VECTOR_BYTES
#else
#define SLICE_BYTES 16
#endif

.macro add_next register
    ld r0, Z+
    eor \register, r0
.endm

.macro skip bytes
    .if \bytes > 0
        subi r30, lo8(-\bytes)
        sbci r31, hi8(-\bytes)
    .endif
.endm

/* Handles the next `bytes` bytes of every vector, and moves `sum` and `vectors` past them. */
.macro add_slice bytes
    movw r30, sum
    EACH TOTAL, \bytes, ld, Z+
    movw r30, vectors
    movw r26, selectors
    mov remaining, count
1:  ld r0, X+
    tst r0
    brne 2f
    skip GF2_VECTOR_BYTES
    dec remaining
    brne 1b
    rjmp 3f
2:  EACH TOTAL, \bytes, add_next
    skip (GF2_VECTOR_BYTES - \bytes)
    dec remaining
    brne 1b
3:  movw r30, sum
    EACH TOTAL, \bytes, STORE, Z+
    movw sum, r30
    subi vectors, lo8(-\bytes)
    sbci r23, hi8(-\bytes)
.endm

BEGIN_KERNEL mqavr_gf2_add_selected_publicinputs
    EACH TOTAL, SLICE_BYTES, push
    .rept GF2_VECTOR_BYTES / SLICE_BYTES
        add_slice SLICE_BYTES
    .endr
    .if GF2_VECTOR_BYTES % SLICE_BYTES
        add_slice (GF2_VECTOR_BYTES % SLICE_BYTES)
    .endif
    EACH_DOWN TOTAL, SLICE_BYTES, pop
    ret
END_KERNEL mqavr_gf2_add_selected_publicinputs
