/* The steps of kernels/gf16_draw.h on the AES unit. They use r0, X and Z. */
#include "aes_unit/aes.inc"

/* Within mqavr_gf16_draw. */
#define DRAW_KEY mqavr_gf16_draw
#define DRAW_RUNS (DRAW_KEY + 16)
#define DRAW_RUN_BYTES 5
#define DRAW_COUNTER DRAW_RUNS
#define DRAW_LEFT (DRAW_RUNS + 2)
#define DRAW_OUTPUT (DRAW_RUNS + 3)
#define DRAW_HAS_IV (DRAW_RUNS + (GF16_DRAW_RUNS + 1) * DRAW_RUN_BYTES)
#define DRAW_IV (DRAW_HAS_IV + 1)

/* Must come before the macros below: the T flag tells them whether there is an iv. */
.macro DRAW_SET_T
    lds r0, DRAW_HAS_IV
    bst r0, 0
.endm

.macro DRAW_POINT_X address
    ldi XL, lo8(\address)
    ldi XH, hi8(\address)
.endm

.macro DRAW_COPY count
    .rept \count
    ld r0, X+
    st Z, r0
    .endr
.endm

/* Starts the first run's next block, and counts on. ZH must point to the unit. */
.macro DRAW_NEXT
    DRAW_POINT_X DRAW_KEY
    ldi ZL, lo8(AES_KEY)
    DRAW_COPY 16
    ldi ZL, lo8(AES_STATE)
    brts .Lwith_iv
    clr r0
    .rept 14
    st Z, r0
    .endr
    DRAW_COPY 1
    ld r0, X
    st Z, r0
.Lstarted:
    inc r0
    st X, r0
    breq .Lcarry
.Lcounted:
.endm

/* The rare cases of DRAW_NEXT, which must follow it within 40 words. */
.macro DRAW_NEXT_ASIDE
.Lcarry:
    ld r0, -X
    inc r0
    st X, r0
    rjmp .Lcounted
.Lwith_iv:
    DRAW_POINT_X DRAW_IV
    DRAW_COPY 14
    .irp byte, 0, 1
    lds r0, DRAW_COUNTER + \byte
    lds XL, DRAW_IV + 14 + \byte
    eor XL, r0
    st Z, XL
    .endr
    DRAW_POINT_X DRAW_COUNTER+1
    rjmp .Lstarted
.endm

/* Stores the block in the unit and starts the next, if any. With `wait` it first waits for that
 * block, which must exist. XL must hold DRAW_LEFT less one, and the zero flag tell if that is 0.
 * About 125 cycles, and the unit then runs for 370 more. */
.macro DRAW_COLLECT wait
    sts DRAW_LEFT, XL
    lds XL, DRAW_OUTPUT
    lds XH, DRAW_OUTPUT + 1
    ldi ZH, hi8(AES_STATE)
    .if \wait
    ldi ZL, lo8(AES_STATUS)
    AES_WAIT r0
    .endif
    ldi ZL, lo8(AES_STATE)
    .rept 16
    ld r0, Z
    st X+, r0
    .endr
    brne .Lrun_goes_on
    rjmp .Lrun_is_over
.Lrun_goes_on:
    sts DRAW_OUTPUT, XL
    sts DRAW_OUTPUT + 1, XH
.Lnext_block:
    DRAW_NEXT
.Lcollected:
.endm

/* The rare cases of DRAW_COLLECT, which must follow it within 20 words. */
.macro DRAW_COLLECT_ASIDE
    DRAW_NEXT_ASIDE
.Lrun_is_over:
    lds r0, DRAW_LEFT + DRAW_RUN_BYTES
    tst r0
    brne 1f
    rjmp .Lcollected
1:  ldi ZL, lo8(DRAW_RUNS)
    ldi ZH, hi8(DRAW_RUNS)
2:  ldd r0, Z + DRAW_RUN_BYTES
    st Z+, r0
    cpi ZL, lo8(DRAW_HAS_IV - DRAW_RUN_BYTES)
    brne 2b
    ldi ZH, hi8(AES_STATE)
    rjmp .Lnext_block
.endm

/* For a kernel that must not wait: calls `collect` if a block is ready. 4 cycles otherwise. */
.macro DRAW_POLL collect
    lds r0, AES_STATUS
    sbrc r0, AES_SRIF_bp
    rcall \collect
.endm

/* The body of such a subroutine, less its return. */
.macro DRAW_COLLECT_IF_ASKED return
    lds XL, DRAW_LEFT
    subi XL, 1
    brcs \return
    DRAW_COLLECT 0
.endm
