/* void mqavr_aes_ctr_start(void)
 *
 * Encrypts aes_stream.counter under aes_stream.key, and returns while the unit runs. No stack. */
#include "aes_unit/aes_ctr.inc"

BEGIN_KERNEL mqavr_aes_ctr_start
    AES_CONTROL AES_AUTO_bm, r25
    AES_CLEAR_READY r25
    ldi XL, lo8(mqavr_aes_stream + STREAM_KEY)
    ldi XH, hi8(mqavr_aes_stream + STREAM_KEY)
    AES_POINT_Z AES_KEY
    AES_LOAD
    ldi ZL, lo8(AES_STATE)
    CTR_LOAD_COUNTER
    CTR_START_BLOCK
    CTR_STORE_COUNTER
    ret
END_KERNEL mqavr_aes_ctr_start
