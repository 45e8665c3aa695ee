; The registers and steps of keccak_f1600.S. Cycle costs are the XMEGA's.

X_PAIR = 26
Y_PAIR = 28
Z_PAIR = 30
ZERO = 22
ROUND = 24                                  ; twice the round number
COUNT = 25

; The pass over lanes.
EFFECT = 2                                  ; 8 registers: what theta adds to this column
LANE = 10                                   ; 8 registers
WRAPPED = 18                                ; a pair
SPARE = 20                                  ; a pair
FACTOR = 23

; The pass over slices. Chi needs pairs that movw can copy.
IOTA = 23
IOTA_TOPS = 25
SUM0 = 2
SUM1 = 3
SUM2 = 7
SUM3 = 6
SUM4 = 4
SUM4_MATE = 5
B0 = 10
B1 = 12
B2 = 13
B3 = 14
B4 = 15
COPY0 = 16
COPY1 = 17

; 2 cycles.
.macro advance pointer, distance
    .if (\distance) > 0 && (\distance) < 64
    adiw    \pointer, \distance
    .elseif (\distance) < 0 && (\distance) > -64
    sbiw    \pointer, -(\distance)
    .elseif \distance
    subi    \pointer, lo8(-(\distance))
    sbci    \pointer + 1, hi8(-(\distance))
    .endif
.endm

; 16 cycles.
.macro load_lane first, pointer
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ld      \first + \i, \pointer+
    .endr
.endm

; 8 cycles.
.macro store_lane first
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    st      Z+, \first + \i
    .endr
.endm

; 6 cycles.
.macro invert_lane_byte lane
    ldd     r0, Z + 8 * \lane
    com     r0
    std     Z + 8 * \lane, r0
.endm

; 9 cycles a bit.
.macro rotate_left first, bits
    .rept \bits
    lsl     \first
    .irp i, 1, 2, 3, 4, 5, 6, 7
    rol     \first + \i
    .endr
    adc     \first, ZERO
    .endr
.endm

; 1 cycle, and 9 a bit.
.macro rotate_right first, bits
    mov     r0, \first
    .rept \bits
    lsr     r0
    .irp i, 7, 6, 5, 4, 3, 2, 1, 0
    ror     \first + \i
    .endr
    .endr
.endm

; Stores the two bytes that a shifted byte spreads over, filled up from its shifted neighbours.
; 6 cycles.
.macro store_between below, byte, above
    mul     \byte, FACTOR
    or      r0, \below + 1
    or      r1, \above
    st      Z+, r0
    st      Z+, r1
.endm

; 3 cycles.
.macro spread pair, byte
    mul     \byte, FACTOR
    movw    \pair, r0
.endm

; Stores LANE rotated left, FACTOR being 2 to the distance. The multiplier shifts a byte by any
; distance at once. 36 cycles.
.macro store_multiplied
    spread  WRAPPED, LANE + 7
    spread  SPARE, LANE + 1
    store_between WRAPPED, LANE, SPARE
    spread  LANE, LANE + 3
    store_between SPARE, LANE + 2, LANE
    spread  SPARE, LANE + 5
    store_between LANE, LANE + 4, SPARE
    store_between SPARE, LANE + 6, WRAPPED
.endm

; Moves lane (x, y) to (y, 2x + 3y), adding EFFECT and rotating it. Whole bytes of the rotation
; are a choice of registers. source_at and target_at follow X and Z while assembling.
; 36 cycles, and up to 29 for the bits of the rotation.
.macro move_lane x, y, offset
    source = 8 * (\x + 5 * \y)
    target = 8 * (\y + 5 * ((2 * \x + 3 * \y) % 5))
    advance X_PAIR, (source - source_at)
    advance Z_PAIR, (target - target_at)
    source_at = source + 8
    target_at = target + 8
    bytes = (\offset + 2) / 8
    bits = \offset - 8 * bytes              ; from -2 to 5
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ld      LANE + (\i + bytes) % 8, X+
    eor     LANE + (\i + bytes) % 8, EFFECT + \i
    .endr
    .if bits > 2
    ldi     FACTOR, 1 << bits
#if MQAVR_BOOT_SECTION
    rcall   .Lstore_multiplied              ; one copy serves all: a boot section is short of room
#else
    store_multiplied
#endif
    .elseif bits < 0
    rotate_right LANE, -bits
    store_lane LANE
    .else
    rotate_left LANE, bits
    store_lane LANE
    .endif
.endm

; Moves column x. The parities lie in the order 4, 1, 3, 0, 2, so that those of columns x - 1 and
; x + 1 follow each other at Y. 51 cycles besides the lanes.
.macro theta_rho_pi x, offset0, offset1, offset2, offset3, offset4
    load_lane LANE, Y
    .if \x == 3
    sbiw    Y, 5 * 8
    .endif
    load_lane EFFECT, Y
    .if \x != 3
    sbiw    Y, 8
    .endif
    rotate_left EFFECT, 1
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    eor     EFFECT + \i, LANE + \i
    .endr
    move_lane \x, 0, \offset0
    move_lane \x, 1, \offset1
    move_lane \x, 2, \offset2
    move_lane \x, 3, \offset3
    move_lane \x, 4, \offset4
.endm

; 14 cycles.
.macro load_row x0, x1, x2, x3, x4
    ld      \x0, Y
    ldd     \x1, Y + 8
    ldd     \x2, Y + 16
    ldd     \x3, Y + 24
    ldd     \x4, Y + 32
.endm

; Stores a row and moves Y on. 11 cycles.
.macro store_row x0, x1, x2, x3, x4, step=40
    st      Y, \x0
    std     Y + 8, \x1
    std     Y + 16, \x2
    std     Y + 24, \x3
    std     Y + 32, \x4
    advance Y_PAIR, \step
.endm

; 16 cycles.
.macro sum_and_store_row x0, x1, x2, x3, x4, step=40
    eor     SUM0, \x0
    eor     SUM1, \x1
    eor     SUM2, \x2
    eor     SUM3, \x3
    eor     SUM4, \x4
    store_row \x0, \x1, \x2, \x3, \x4, \step
.endm

; One byte of chi: result = (result operation other) ^ own. 2 cycles.
.macro chi result, operation, other, own
    \operation \result, \other
    eor     \result, \own
.endm

; Chi and iota on the byte at Y of all 25 lanes; the column sums go to Z. Both move on by one.
; Each result overwrites an input that has served its last use, so a row copies only one pair.
; 215 cycles.
.macro chi_iota_slice
    load_row SUM3, SUM4, SUM4_MATE, SUM2, B4    ; named for the results that replace them
    movw    SUM0, SUM4
    chi     SUM0, or, SUM4_MATE, SUM3
    com     SUM1
    chi     SUM1, or, SUM2, SUM4
    chi     SUM4, and, SUM3, B4
    chi     SUM3, or, B4, SUM2
    chi     SUM2, and, B4, SUM4_MATE
    eor     SUM0, IOTA
    store_row SUM0, SUM1, SUM2, SUM3, SUM4

    load_row B0, B1, B2, B3, B4
    movw    COPY0, B1
    chi     COPY0, or, B2, B0
    chi     COPY1, and, B3, B1
    chi     B1, and, B0, B4
    chi     B0, or, B4, B3
    com     B4
    chi     B3, or, B4, B2
    sum_and_store_row COPY0, COPY1, B3, B0, B1

    load_row B0, B1, B2, B3, B4
    movw    COPY0, B1
    chi     COPY0, or, B2, B0
    chi     COPY1, and, B3, B1
    chi     B1, and, B0, B4
    com     B3
    chi     B0, or, B4, B3
    chi     B3, and, B4, B2
    sum_and_store_row COPY0, COPY1, B3, B0, B1

    load_row B0, B1, B2, B3, B4
    movw    COPY0, B1
    chi     COPY0, and, B2, B0
    chi     COPY1, or, B3, B1
    chi     B1, or, B0, B4
    com     B3
    chi     B0, and, B4, B3
    chi     B3, or, B4, B2
    sum_and_store_row COPY0, COPY1, B3, B0, B1

    load_row B2, B3, B4, B0, B1                 ; turned by three, so that the NOT comes late
    movw    COPY0, B1
    chi     COPY0, or, B2, B0
    chi     COPY1, and, B3, B1
    chi     B1, and, B0, B4
    com     B3
    chi     B0, or, B4, B3
    chi     B3, and, B4, B2
    sum_and_store_row B3, B0, B1, COPY0, COPY1, (1 - 4 * 40)

    std     Z + 8, SUM1
    std     Z + 16, SUM3
    std     Z + 24, SUM0
    std     Z + 32, SUM2
    st      Z+, SUM4
.endm
