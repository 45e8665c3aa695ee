/* GF(2)[x] / (x^21 + x^2 + 1), the field of the Reed-Solomon code. */
#ifndef MQAVR_DUALMODEMS_GF21_H
#define MQAVR_DUALMODEMS_GF21_H

#include <stdint.h>

#define GF21_BITS 21

/* Seven bits in each byte, lowest first, so that each byte indexes a table as it is. */
typedef struct {
    uint8_t septet[3];
} gf21;

/* Entry [i][v] is a factor's product with v * x^(7 i). */
typedef gf21 gf21_table[3][128];

void mqavr_gf21_multiples(gf21_table table, const gf21 *factor);

/* For each of `count` (1 to 255) coefficients, value = value * factor + coefficient. */
void mqavr_gf21_horner(gf21 *value, const gf21_table table, const gf21 *coefficients,
                       uint8_t count);

#endif
