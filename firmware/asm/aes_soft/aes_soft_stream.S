/* void mqavr_aes_ctr_start(void), mqavr_aes_ofb_start(void) and mqavr_aes_stream_stop(void)
 *
 * Software draws no block ahead. So a start only expands aes_stream.key, and there is nothing to
 * wait for. Stack and cycles: those of mqavr_aes_soft_open. */
#include "aes_soft/aes_soft.inc"
#include "aes_unit/aes.inc"

BEGIN_KERNEL mqavr_aes_ctr_start
    KERNEL_ENTRY mqavr_aes_ofb_start
    POINT r24, r25, mqavr_aes_stream + STREAM_KEY
    POINT r22, r23, 0
    jmp mqavr_aes_soft_open
END_KERNEL mqavr_aes_ctr_start

BEGIN_KERNEL mqavr_aes_stream_stop
    ret
END_KERNEL mqavr_aes_stream_stop
