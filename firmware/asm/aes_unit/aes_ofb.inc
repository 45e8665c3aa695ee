/* The key stream in output-feedback mode. A result stays in the unit as the next input, so a
 * block costs 33 accesses where counter mode needs 48. */
#include "aes_unit/aes.inc"

/* X = the next unread byte of the stream; `available` = how many there are. */
.macro OFB_RESUME available
    lds \available, mqavr_aes_stream + STREAM_AVAILABLE
    ldi XL, lo8(mqavr_aes_stream + STREAM_KEY)
    ldi XH, hi8(mqavr_aes_stream + STREAM_KEY)
    sub XL, \available
    sbc XH, zero
.endm

/* Takes the finished block and starts the next. X must be at the end of the old block, where the
 * key begins, and returns at the start of the new one. Uses r2-r17, Z and `available`. The unit
 * stands still for about 40 cycles; the other 65 overlap with its work. */
.macro OFB_REFILL available
#if MQAVR_AES_UNIT
    EACH 2, 16, ld, X+
    push YL
    push YH
    ldi YL, lo8(AES_KEY)
    ldi YH, hi8(AES_KEY)
    ldi XL, lo8(AES_STATE)
    ldi XH, hi8(AES_STATE)
    AES_POINT_Z AES_STATUS
    ldi \available, AES_START_bm
    AES_WAIT zero
    EACH 2, 16, STORE, Y
    EACH 2, 16, ld, X
    sts AES_CTRL, \available
    clr zero
    pop YH
    pop YL
#else
    sbiw XL, 16
    EACH 2, 16, ld, X+
    call mqavr_aes_soft_block
#endif
    ldi XL, lo8(mqavr_aes_stream + STREAM_BLOCK)
    ldi XH, hi8(mqavr_aes_stream + STREAM_BLOCK)
    EACH 2, 16, STORE, X+
    sbiw XL, 16
    ldi \available, 16
.endm
