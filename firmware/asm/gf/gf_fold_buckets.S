/* void mqavr_gf_fold_buckets(uint8_t sum[8] r25:24, const uint8_t buckets[256] r23:22)
 *
 * Bit plane k of the result is the sum of the buckets whose index has bit k set. With a running
 * sum, that is the sum of the running sum wherever bit k is about to change. Stack: 5. About 1,300
 * cycles. */
#include "gf/gf.inc"

#define running r16
#define bucket r17
#define FIRST_PLANE 18

/* 2^levels buckets. Changes are first noted by their highest bit alone. */
.macro WALK levels, inline
    .if \levels == 0
    ld bucket, Z+
    eor running, bucket
    .elseif \levels == 5 && !\inline
    rcall .Lthirty_two
    .else
    WALK (\levels - 1), \inline
    eor FIRST_PLANE + \levels - 1, running
    WALK (\levels - 1), \inline
    .endif
.endm

.macro ADD_NEXT plane
    eor \plane, \plane + 1
.endm

BEGIN_KERNEL mqavr_gf_fold_buckets
    push running
    push bucket
    movw XL, r24
    movw ZL, r22
    clr running
    EACH FIRST_PLANE, 8, clr
    WALK 8, 0
    eor FIRST_PLANE + 7, running /* all bits change after the last bucket */
    EACH_DOWN FIRST_PLANE, 7, ADD_NEXT
    ldi running, 8
.Lequation:
    UNSLICE bucket, FIRST_PLANE, 1
    ld r0, X
    eor r0, bucket
    st X+, r0
    dec running
    brne .Lequation
    pop bucket
    pop running
    ret
.Lthirty_two:
    WALK 5, 1
    ret
END_KERNEL mqavr_gf_fold_buckets
