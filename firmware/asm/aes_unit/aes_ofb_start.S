/* void mqavr_aes_ofb_start(void)
 *
 * Encrypts aes_stream.block under aes_stream.key, and returns while the unit runs. No stack. */
#include "aes_unit/aes.inc"

BEGIN_KERNEL mqavr_aes_ofb_start
    AES_CONTROL 0, r25
    ldi XL, lo8(mqavr_aes_stream + STREAM_BLOCK)
    ldi XH, hi8(mqavr_aes_stream + STREAM_BLOCK)
    AES_POINT_Z AES_STATE
    AES_LOAD
    ldi ZL, lo8(AES_KEY)
    AES_LOAD
    AES_CLEAR_READY r25
    AES_CONTROL AES_START_bm, r25
    ret
END_KERNEL mqavr_aes_ofb_start
