/* Shared by the kernels of kernels/gf16.h. */
#pragma once

#include "kernel.inc"
#include "kernels/gf16.h"
#if MQAVR_AES_UNIT
#include "gf16/gf16_draw.inc"
#endif

/* A word is worked on in strips, each as wide as fits r2-r21. The last may be narrower. */
#define STRIPS ((GF16_WORD_BYTES + 19) / 20)
#define STRIP_BYTES ((GF16_WORD_BYTES + STRIPS - 1) / STRIPS)

/* Expands `action offset, width` for each strip. */
.macro EACH_STRIP action
    .set .Loffset, 0
    .rept STRIPS - 1
    \action .Loffset, STRIP_BYTES
    .set .Loffset, .Loffset + STRIP_BYTES
    .endr
    \action .Loffset, (GF16_WORD_BYTES-.Loffset)
.endm

/* Adds a constant to the pair of registers from `low` (r16 or above). */
.macro MOVE_ON low, distance
    .if \distance
    subi \low, lo8(-(\distance))
    sbci \low + 1, hi8(-(\distance))
    .endif
.endm

/* Turns the scalar in ZH into its page of the table in flash. */
.macro TO_PAGE
    subi ZH, hi8(-(mqavr_gf16_products))
.endm

/* Adds the byte at X+ to a register. Uses r0; 3 cycles. */
.macro ADD_BYTE register
    ld r0, X+
    eor \register, r0
.endm

/* Adds the product at Z to the byte at Y+. Uses r0 and r1; 7 cycles. */
.macro ADD_PRODUCT
    lpm r0, Z
    ld r1, Y
    eor r0, r1
    st Y+, r0
.endm

/* Ends a loop that a branch cannot span. */
.macro LONG_LOOP counter, label
    dec \counter
    breq .Lend\@
    rjmp \label
.Lend\@:
.endm
