/* Arithmetic on words of WORD bytes, each in consecutive registers, least significant first.
 * Costs are XMEGA cycles. */

/* Expands `step i, arguments` for each byte of a word. */
.macro each_byte step, arguments:vararg
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        .if \i < WORD
            \step \i, \arguments
        .endif
    .endr
.endm

/* Adds one register into byte i of a word; the carry must survive from byte to byte. */
.macro add_byte i, word, register
    .if \i == 0
        add \word, \register
    .else
        adc \word + \i, \register
    .endif
.endm

.macro add_word_byte i, word, other
    add_byte \i, \word, (\other + \i)
.endm

.macro rotate_right_byte i, word
    ror \word + WORD - 1 - \i
.endm

/* WORD + 2 cycles. */
.macro rotate_right_once word
    bst \word, 0
    each_byte rotate_right_byte, \word
    bld \word + WORD - 1, 7
.endm

/* WORD + 1 cycles. */
.macro rotate_left_once word
    each_byte add_word_byte, \word, \word
    adc \word, r1
.endm

/* Rotates `word` by the fewest single bits that leave `amount` a whole number of bytes away.
 * .Lrotated is how far to the right it has turned so far. */
.macro align_rotation word, amount
    .set .Lsteps, ((\amount - .Lrotated + 3) & 7) - 3
    .if .Lsteps > 0
        .rept .Lsteps
            rotate_right_once \word
        .endr
    .else
        .rept -.Lsteps
            rotate_left_once \word
        .endr
    .endif
    .set .Lrotated, .Lrotated + .Lsteps
.endm

.macro term_byte i, operation, result, word, amount, kept_bits, scratch
    .set .Lsource, \word + ((\i + (\amount - .Lrotated) / 8) & (WORD - 1))
    .if \kept_bits >= 8 * (\i + 1)
        \operation \result + \i, .Lsource
    .elseif \kept_bits > 8 * \i
        ldi \scratch, (1 << (\kept_bits - 8 * \i)) - 1
        and \scratch, .Lsource
        \operation \result + \i, \scratch
    .endif
.endm

/* Moves or XORs into `result` the word rotated right by `amount`, or shifted if that is negative. */
.macro sigma_term operation, result, word, amount, scratch
    .if \amount > 0
        align_rotation \word, \amount
        each_byte term_byte, \operation, \result, \word, \amount, (8 * WORD), \scratch
    .else
        align_rotation \word, (-(\amount))
        each_byte term_byte, \operation, \result, \word, (-(\amount)), (8 * WORD + \amount), \scratch
    .endif
.endm

/* result = the XOR of three terms of `word`, which is spoilt. The first must be a rotation.
 * 3 * WORD cycles, and 3 to 6 single rotations if the terms come in a good order. */
.macro sigma result, word, scratch, first, second, third
    .set .Lrotated, 0
    sigma_term mov, \result, \word, \first, \scratch
    sigma_term eor, \result, \word, \second, \scratch
    sigma_term eor, \result, \word, \third, \scratch
.endm
