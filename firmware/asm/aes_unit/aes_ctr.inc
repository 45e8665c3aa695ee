/* Multiply-accumulate over the key stream in counter mode, on entries of AES_CTR_WIDTH bytes.
 *
 * A block lives in r2-r17 and is worked on while the unit makes the next. Entries and blocks do
 * not line up, so every step may end an entry. The including file defines:
 *   ADD_PRODUCT register    adds it to the sums; may use ZL
 *   SELECT_PAGE             sets ZH for the current entry
 *   BEGIN_ENTRY, END_ENTRY  may use Z */
#include "aes_unit/aes.inc"
#include "gf/gf.inc"

#define counter_top r0
#define left r18     /* bytes of this entry */
#define count r19    /* entries */
#define scalar r20
#define row_scalar r21
#define codes r22
#define counter r24

/* Writes the counter block, whose last byte starts the unit, and counts on. */
.macro CTR_START_BLOCK
    .rept 13
    st Z, zero
    .endr
    st Z, counter_top
    st Z, r25
    st Z, counter
    adiw counter, 1
    adc counter_top, zero
.endm

.macro CTR_LOAD_COUNTER
    lds counter, mqavr_aes_stream + STREAM_COUNTER
    lds r25, mqavr_aes_stream + STREAM_COUNTER + 1
    lds counter_top, mqavr_aes_stream + STREAM_COUNTER + 2
.endm

.macro CTR_STORE_COUNTER
    sts mqavr_aes_stream + STREAM_COUNTER, counter
    sts mqavr_aes_stream + STREAM_COUNTER + 1, r25
    sts mqavr_aes_stream + STREAM_COUNTER + 2, counter_top
.endm

.macro TO_CODE byte
    mov ZL, \byte
    ld \byte, Z
.endm

/* 10 cycles and ADD_PRODUCT. A zero stays zero by a skip, which takes as long as the move that
 * it skips; the stream is public in any case. */
.macro STEP code
    mov ZL, \code
    FOLD ZL, scalar
    ld ZL, Z
    cpse \code, zero
    mov \code, ZL
    ADD_PRODUCT \code
    dec left
    brne 1f
    rcall .Lentry_done
1:
.endm

/* Takes count, row_scalar, codes and the sums' pointers; returns from the kernel. */
.macro CTR_MADD
    AES_POINT_Z mqavr_aes_stream + STREAM_BLOCK
    EACH 2, 16, ld, Z+
    lds r25, mqavr_aes_stream + STREAM_AVAILABLE
    ldi r24, AES_CTR_WIDTH
    mul count, r24
    mov r24, r25
    sub r24, r0
    andi r24, 15
    sts mqavr_aes_stream + STREAM_AVAILABLE, r24

    /* Resume inside the block, by a return so that Z stays free. */
    ldi r24, (.Lrefill - .Lblock) / 32
    mul r24, r25
    PUSH_ADDRESS_BEFORE .Lrefill, r0, r1, r24
    clr zero
    CTR_LOAD_COUNTER
    rjmp .Lbegin_entry

.Lblock:
    EACH 2, 16, STEP
.Lrefill:
#if MQAVR_AES_UNIT
    AES_POINT_Z mqavr_aes_stream + STREAM_KEY
    EACH 2, 16, ld, Z+
    push left
    AES_POINT_Z AES_STATUS
    AES_WAIT left
    ldi ZL, lo8(AES_KEY)
    EACH 2, 16, STORE, Z
    ldi ZL, lo8(AES_STATE)
    EACH 2, 16, ld, Z
    CTR_START_BLOCK
    pop left
#else
    call mqavr_aes_soft_ctr_block
    adiw counter, 1
    adc counter_top, zero
#endif
    ldi ZH, hi8(SCRATCH_STREAM_CODES)
    EACH 2, 16, TO_CODE
    SELECT_PAGE
    rjmp .Lblock

.Lentry_done:
    dec count
    breq .Lall_done
    END_ENTRY
.Lbegin_entry:
    BEGIN_ENTRY
    ldi left, AES_CTR_WIDTH
    SELECT_PAGE
    ret

.Lall_done:
    DROP_RETURN_ADDRESS left
    CTR_STORE_COUNTER
    AES_POINT_Z mqavr_aes_stream + STREAM_BLOCK
    EACH 2, 16, STORE, Z+
    RESTORE_REGISTERS
    ret
.endm
