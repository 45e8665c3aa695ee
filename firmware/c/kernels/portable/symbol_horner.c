#include "kernels/symbol.h"

void mqavr_symbol_horner(code_symbol *value, const symbol_table table, const code_symbol *coefficients, uint8_t count)
{
    while (count--) {
        code_symbol next = *coefficients++;

        for (uint8_t window = 0; window < 3; window++) {
            const code_symbol *product = &table[window][value->septet[window]];
            for (uint8_t i = 0; i < 3; i++) {
                next.septet[i] ^= product->septet[i];
            }
        }
        *value = next;
    }
}
