/* The AES unit. A block takes 375 cycles, and leaves the last round key where the key was. */
#include "kernel.inc"

/* Spins until the block is done. Z must point to STATUS: a read of CTRL would reset the unit's
 * pointers. */
.macro AES_WAIT scratch
1:  ld \scratch, Z
    sbrs \scratch, AES_SRIF_bp
    rjmp 1b
.endm

/* For a result that went unread; reading the state clears the flag too. This must come before the
 * next start: after it, a long interrupt could let the block finish first. */
.macro AES_CLEAR_READY scratch
    ldi \scratch, AES_SRIF_bm
    sts AES_STATUS, \scratch
.endm

.macro AES_CONTROL bits, scratch
    ldi \scratch, \bits
    sts AES_CTRL, \scratch
.endm

.macro AES_POINT_Z register
    ldi ZL, lo8(\register)
    ldi ZH, hi8(\register)
.endm

/* Copies 16 bytes from X to the register at Z. Uses r0 and r25; 61 cycles. */
.macro AES_LOAD
    ldi r25, 4
1:  .rept 4
    ld r0, X+
    st Z, r0
    .endr
    dec r25
    brne 1b
.endm

/* run = min(wanted, available), taken off both. 6 cycles. */
.macro TAKE_RUN run, wanted, available
    mov \run, \wanted
    cp \available, \run
    brsh 1f
    mov \run, \available
1:  sub \available, \run
    sub \wanted, \run
.endm

/* Offsets in mqavr_aes_stream (aes_stream.h). */
#define STREAM_BLOCK 0
#define STREAM_KEY 16
#define STREAM_AVAILABLE 32
#define STREAM_COUNTER 33
#define STREAM_SCALAR 36
#define STREAM_ROW_SUM 36
#define STREAM_REWIND 38
