/* void mqavr_gf_sum_linked_publicinputs(uint8_t *sum r25:24, uint8_t width r22,
 *                                 const uint16_t *nodes r21:20, uint16_t count r19:18,
 *                                 uint32_t strip r17:14)
 *
 * The width, at most 22, must be in GF_SUM_WIDTHS. The strip is at most 64 KB long; crossing a
 * 64 KB boundary costs 17 cycles more an entry. Stack: 20 + width. 4 cycles a coefficient, 17 an
 * entry (20 for an odd width), and about 45 for each of the 255 lists.
 *
 * Horner's rule runs through the lists. x has order 51, so it takes five rounds, joined by a
 * multiplication by 3. */
#include "gf/planes.inc"

#define code r24
#define factor r25 /* from a node's address to its entry's */
#define base r28

/* List 0 is never used, so its head has room for the address. */
#define STRIP_LOW (SCRATCH_LIST_HEADS)
#define STRIP_HIGH (SCRATCH_LIST_HEADS + 256)
#define CODE_OF_X 25

.global __do_clear_bss
.lcomm strip_bank, 1

.macro DOUBLE sum
    lsl \sum
    brcc 1f
    eor \sum, ZL
1:
.endm

.macro POP_AND_ADD sum
    pop r0
    eor \sum, r0
.endm

.macro ADD_TO_X value
    ld r0, X
    eor r0, \value
    st X+, r0
.endm

.macro TIMES_X width
    SHIFT_WHOLE_GROUPS \width, 1, 3, 4
    .if \width & 7
    ldi ZL, 0x1B
    EACH 2 + (\width & ~7), (\width & 7), DOUBLE
    .endif
.endm

/* Z = X * width / 2, modulo 2^16. */
.macro SCALE_NODE width
    .if \width & 1
    movw ZL, XL
    lsr ZH
    ror ZL
    mul ZH, factor
    mov ZH, r0
    mul ZL, factor
    add ZH, r1
    mov ZL, r0
    .else
    mul XL, factor
    movw ZL, r0
    mul XH, factor
    add ZH, r0
    .endif
.endm

.macro ADD_GROUP group, groups
    ldi ZH, 8
1:  UNSLICE ZL, (2 + \group), \groups
    ADD_TO_X ZL
    dec ZH
    brne 1b
.endm

.macro STRIP width
.Lstrip\width:
    ldi factor, \width >> (~\width & 1)
    SCALE_NODE \width
    sub base, ZL
    sbc r29, ZH
    EACH 2, \width, clr
    ldi code, 255 + 5 - CODE_OF_X
    rjmp .Llist\width

.Lchoose_bank\width:
    lds r0, STRIP_LOW
    cp ZL, r0
    lds r0, STRIP_HIGH
    cpc ZH, r0
    lds r0, strip_bank
    eor r1, r1
    adc r0, r1
    SET_FLASH_BANK r0
    rjmp .Lread\width

.Lentry\width:
    SCALE_NODE \width
    add ZL, base
    adc ZH, r29
    brts .Lchoose_bank\width
.Lread\width:
    EACH 2, \width - 1, ADD_COEFFICIENT
    READ_FLASH r0, Z /* no increment, which might carry into RAMPZ */
    eor 1 + \width, r0
    ld r0, X+
    ld XH, X
    mov XL, r0
    tst XH
    brne .Lentry\width
.Llist_done\width:
    cpi code, 6
    brlo .Lround_done\width
.Lnext_list\width:
    TIMES_X \width
    subi code, CODE_OF_X + 1
    sbci code, -1
.Llist\width:
    mov XL, code
    ldi XH, hi8(SCRATCH_LIST_HEADS + 256)
    ld r0, X
    tst r0
    breq .Llist_done\width
    dec XH
    ld XL, X
    mov XH, r0
    rjmp .Lentry\width

.Lround_done\width:
    EACH 2, \width, push
    TIMES_X \width
    EACH_DOWN 2, \width, POP_AND_ADD
    dec code
    breq 1f
    rjmp .Lnext_list\width
1:  pop XH
    pop XL
    .if \width >= 8
    ADD_GROUP 0, (\width >> 3)
    .endif
    .if \width >= 16
    ADD_GROUP 1, 2
    .endif
    EACH 2 + (\width & ~7), (\width & 7), ADD_TO_X
    rjmp .Ldone
.endm

BEGIN_KERNEL mqavr_gf_sum_linked_publicinputs
    SAVE_REGISTERS
    push r24
    push r25
    sts STRIP_LOW, r14
    sts STRIP_HIGH, r15
    sts strip_bank, r16
    SET_FLASH_BANK r16
    movw base, r14
    movw XL, r20

    /* T = the strip's last byte lies in the next bank. */
    mul r18, r22
    movw ZL, r0
    mul r19, r22
    add ZH, r0
    sbiw ZL, 1
    add ZL, r14
    adc ZH, r15
    rol r0
    bst r0, 0

    EACH_WIDTH GF_SUM_WIDTHS, DISPATCH
    EACH_WIDTH GF_SUM_WIDTHS, STRIP
.Ldone:
    clr zero
    SET_FLASH_BANK zero
    RESTORE_REGISTERS
    ret
END_KERNEL mqavr_gf_sum_linked_publicinputs
