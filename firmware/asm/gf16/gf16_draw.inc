/* One step of kernels/gf16_draw.h on the AES unit. The T flag says whether there is an iv. */
#include "aes_unit/aes.inc"

#define DRAW_LEFT (mqavr_gf16_draw + 0)
#define DRAW_OUTPUT (mqavr_gf16_draw + 1)
#define DRAW_HAS_IV (mqavr_gf16_draw + 3)
#define DRAW_KEY (mqavr_gf16_draw + 4)

.macro DRAW_SET_T
    lds r0, DRAW_HAS_IV
    bst r0, 0
.endm

.macro DRAW_COPY count
    .rept \count
    ld r0, Y+
    st Z, r0
    .endr
.endm

/* Starts the next block and counts on. ZH must point to the unit; uses r0, r24, r25, Y and ZL. */
.macro DRAW_NEXT
    ldi YL, lo8(DRAW_KEY)
    ldi YH, hi8(DRAW_KEY)
    ldi ZL, lo8(AES_KEY)
    DRAW_COPY 16
    ldi ZL, lo8(AES_STATE)
    ld r24, Y+
    ld r25, Y+
    brtc .Lno_iv\@
    DRAW_COPY 14
    ld r0, Y+
    eor r0, r25
    st Z, r0
    ld r0, Y
    eor r0, r24
    st Z, r0
    rjmp .Lstarted\@
.Lno_iv\@:
    clr r0
    .rept 14
    st Z, r0
    .endr
    st Z, r25
    st Z, r24
.Lstarted\@:
    adiw r24, 1
    sts DRAW_KEY + 16, r24
    sts DRAW_KEY + 17, r25
.endm

/* Waits for the block in the unit, stores it, and starts the next; jumps to `idle` if there is
 * none. Uses r0, r22-r25 and Z. 141 cycles, and the unit then runs for 365 more. */
.macro DRAW_STEP idle
    lds r24, DRAW_LEFT
    subi r24, 1
    brcc .Lbusy\@
    rjmp \idle
.Lbusy\@:
    sts DRAW_LEFT, r24
    movw r22, YL
    lds YL, DRAW_OUTPUT
    lds YH, DRAW_OUTPUT + 1
    AES_POINT_Z AES_STATUS
    AES_WAIT r0
    ldi ZL, lo8(AES_STATE)
    .rept 16
    ld r0, Z
    st Y+, r0
    .endr
    sts DRAW_OUTPUT, YL
    sts DRAW_OUTPUT + 1, YH
    brne .Lnext\@                       /* the flags are still those of the count */
    rjmp .Ldone\@
.Lnext\@:
    DRAW_NEXT
.Ldone\@:
    movw YL, r22
.endm
