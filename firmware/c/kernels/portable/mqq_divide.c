#include "kernels/mqq.h"

#define REMAINDER 8

/* 0xFF unless `value` is 0. The barrier keeps the compiler from turning a mask into a branch. */
static uint8_t mask_unless_zero(uint8_t value)
{
    uint16_t negated = -(uint16_t)value;

    __asm__("" : "+r"(negated));
    return negated >> 8;
}

uint8_t mqavr_mqq_divide(const mqq_quasigroup *quasigroup, uint8_t known, uint8_t product)
{
    /* With one operand known, the product is the constant column plus those that the other
     * operand selects. recipes[j] tells which of the original columns make up columns[j]. */
    uint8_t columns[9];
    uint8_t recipes[9];

    for (uint8_t j = 0; j < 9; j++) {
        columns[j] = quasigroup->terms[8][j];
        recipes[j] = 0x80 >> j;
    }
    for (uint8_t i = 0; i < 8; i++, known <<= 1) {
        uint8_t mask = mask_unless_zero(known & 0x80);

        for (uint8_t j = 0; j < 9; j++) {
            columns[j] ^= quasigroup->terms[i][j] & mask;
        }
    }
    columns[REMAINDER] ^= product;

    for (uint8_t j = 0; j < 8; j++) {
        uint8_t pivot = columns[j] & -columns[j];

        for (uint8_t later = j + 1; later < 9; later++) {
            uint8_t mask = mask_unless_zero(columns[later] & pivot);

            columns[later] ^= columns[j] & mask;
            recipes[later] ^= recipes[j] & mask;
        }
    }
    return recipes[REMAINDER];
}
