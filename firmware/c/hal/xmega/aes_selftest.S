; The checks of the AES unit; hal/selftest.h has their contracts.

#include <avr/io.h>

#define failed r24
#define sum_low r22
#define sum_high r23
#define count r25
#define scratch r18

; Every key and every block that is written is P, the bytes 16, 15, ... 1, and E encrypts under P.
; What is read goes into two running sums; tests/boards/test_selftest.py derives these from AES.
#define SUMS_CBC 0x9812     /* of E(E(P) xor P) */
#define SUMS_COUNTER 0x0A9E /* of E(P) twice */
#define SUMS_OFB 0xAADC     /* of E(P) and E(E(P)) */

.macro CONTROL bits
        ldi     scratch, \bits
        st      Z, scratch
.endm

.macro EXPECT sums, bit
        subi    sum_low, lo8(\sums)
        sbci    sum_high, hi8(\sums)
        breq    1f
        ori     failed, 1 << \bit
1:
.endm

; Z points to CTRL throughout.
#define STATUS Z + AES_STATUS - AES_CTRL
#define STATE Z + AES_STATE - AES_CTRL
#define KEY Z + AES_KEY - AES_CTRL

        .section .text.aes_failed_orders, "ax", @progbits
        .global aes_failed_orders
aes_failed_orders:
        clr     failed

        ; Bit 0, as in CBC-MAC: a block is XORed onto a result that was never read.
        ldi     r19, AES_AUTO_bm | AES_XOR_bm
        rcall   first_block_then_key
        ldi     scratch, AES_SRIF_bm
        std     STATUS, scratch
        rcall   write_state
        rcall   read_state
        EXPECT  SUMS_CBC, 0

        ; Bit 1, as in counter mode: the next key is written before the result is read.
        ldi     r19, AES_AUTO_bm
        rcall   first_block_then_key
        rcall   read_state
        rcall   write_state
        rcall   read_state
        EXPECT  SUMS_COUNTER, 1

        ; Bit 2, as in output feedback: START alone encrypts the last result again.
        clr     r19
        rcall   first_block_then_key
        rcall   read_state
        rcall   start
        rcall   read_state
        EXPECT  SUMS_OFB, 2
        CONTROL AES_RESET_bm
        ret

; Resets the unit and the sums, and encrypts P in the mode r19.
first_block_then_key:
        ldi     ZL, lo8(AES_CTRL)
        ldi     ZH, hi8(AES_CTRL)
        CONTROL AES_RESET_bm
        clr     sum_low
        clr     sum_high
        st      Z, r19
        rcall   write_key
        rcall   write_state
write_key:
        ldi     count, 16
1:      std     KEY, count
        dec     count
        brne    1b
        ret

write_state:
        ldi     count, 16
1:      std     STATE, count
        dec     count
        brne    1b
        sbrc    r19, AES_AUTO_bp
        rjmp    wait
start:
        CONTROL AES_START_bm
; Bit 3: the ready flag is low while a block runs, and high 1,000 cycles later. It waits by the
; clock, so that a flag which sticks, or never comes, can neither mislead nor hang it.
wait:
        ldd     scratch, STATUS
1:      nop
        dec     count           ; from 0
        brne    1b
        ldd     count, STATUS
        sub     count, scratch
        cpi     count, AES_SRIF_bm
        breq    2f
        ori     failed, 1 << 3
2:      ret

read_state:
        ldi     count, 16
1:      ldd     scratch, STATE
        add     sum_low, scratch
        add     sum_high, sum_low
        dec     count
        brne    1b
        ret

        .section .text.aes_is_ready_after, "ax", @progbits
        .global aes_is_ready_after
aes_is_ready_after:
        ldi     ZL, lo8(AES_CTRL)
        ldi     ZH, hi8(AES_CTRL)
        CONTROL AES_RESET_bm
        ldi     XL, lo8(AES_STATUS)
        ldi     XH, hi8(AES_STATUS)
        ; Between the store and the load lie 6 + (r24 mod 4) cycles, and 4 * (r24 / 4) + 3 more.
        sbiw    r24, 9
        CONTROL AES_START_bm
        .irp    bit, 0, 1, 1
        sbrc    r24, \bit
        rjmp    1f              ; one cycle more than being skipped
1:
        .endr
2:      sbiw    r24, 4
        brcc    2b
        ld      r24, X
        andi    r24, AES_SRIF_bm
        CONTROL AES_RESET_bm
        ret
