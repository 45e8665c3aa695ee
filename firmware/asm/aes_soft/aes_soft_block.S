/* For kernels: encrypts r2-r17 under the open key.
 *
 * Spoils Z and the flags but T. Stack: 4 and a call. About 1,970 cycles. */
#include "aes_soft/aes_soft.inc"

BEGIN_KERNEL mqavr_aes_soft_block
    BEGIN_BLOCK
    POINT YL, YH, ROUND_KEY(0)
    END_BLOCK
END_KERNEL mqavr_aes_soft_block
