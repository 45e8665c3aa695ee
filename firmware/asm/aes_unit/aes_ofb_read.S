/* void mqavr_aes_ofb_read(uint8_t *bytes r25:24, uint8_t count r22)
 *
 * count: 1 to 255. Stack: 20. The unit sets the pace: 26 cycles a byte. */
#include "aes_unit/aes_ofb.inc"

#define run r18
#define available r19
#define saved_y r20
#define wanted r22

.macro COPY_BYTE
    ld r0, X+
    st Y+, r0
.endm

BEGIN_KERNEL mqavr_aes_ofb_read
    movw saved_y, YL
    movw YL, r24
    OFB_RESUME available
    tst available
    breq .Lrefill
.Lrun:
    TAKE_RUN run, wanted, available
    REPEAT_IN_PAIRS run, COPY_BYTE
    tst wanted
    brne .Lrefill
    sts mqavr_aes_stream + STREAM_AVAILABLE, available
    movw YL, saved_y
    ret
.Lrefill:
    EACH 2, 16, push
    OFB_REFILL available
    EACH_DOWN 2, 16, pop
    rjmp .Lrun
END_KERNEL mqavr_aes_ofb_read
