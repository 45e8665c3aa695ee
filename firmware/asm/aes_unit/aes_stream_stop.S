/* void mqavr_aes_stream_stop(void)
 *
 * Waits for the block that a stream has drawn ahead. No stack. */
#include "aes_unit/aes.inc"

BEGIN_KERNEL mqavr_aes_stream_stop
    AES_POINT_Z AES_STATUS
    AES_WAIT r0
    ret
END_KERNEL mqavr_aes_stream_stop
