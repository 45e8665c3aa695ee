/* The field of the Reed-Solomon code: GF(2)[x] modulo SYMBOL_MODULUS, with 20 or 21 bits. */
#ifndef MQAVR_SYMBOL_H
#define MQAVR_SYMBOL_H

#include <stdint.h>

#include "mqavr_params.h"

/* Seven bits in each byte, lowest first, so that each byte indexes a table as it is. The last
 * byte has SYMBOL_TOP_BITS. */
typedef struct {
    uint8_t septet[3];
} code_symbol;

/* Entry [i][v] is a factor's product with v * x^(7 i). */
typedef code_symbol symbol_table[3][128];

void mqavr_symbol_multiples(symbol_table table, const code_symbol *factor);

/* For each of `count` (1 to 255) coefficients, value = value * factor + coefficient. */
void mqavr_symbol_horner(code_symbol *value, const symbol_table table, const code_symbol *coefficients,
                       uint8_t count);

#endif
