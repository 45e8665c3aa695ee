/* void mqavr_aes_ctr_start(void)
 *
 * Encrypts aes_stream.counter under aes_stream.key, and returns while the unit runs. No stack. */
#include "aes_unit/aes_ctr_block.inc"

BEGIN_KERNEL mqavr_aes_ctr_start
    AES_CONTROL AES_AUTO_bm, r25
    AES_CLEAR_READY r25
    ldi XL, lo8(mqavr_aes_stream + STREAM_KEY)
    ldi XH, hi8(mqavr_aes_stream + STREAM_KEY)
    AES_POINT_Z AES_KEY
    AES_LOAD
    adiw XL, STREAM_COUNTER - STREAM_KEY - 16
    ld r24, X+
    ld r25, X+
    ld r0, X
    ldi ZL, lo8(AES_STATE)
    CTR_START_BLOCK r24, r25, r0
    movw XL, r24
    CTR_STORE_NEXT r0
    ret
END_KERNEL mqavr_aes_ctr_start
