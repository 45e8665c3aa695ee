#include "kernels/symbol.h"

void mqavr_symbol_multiples(symbol_table table, const code_symbol *factor)
{
    const uint8_t *septet = factor->septet;
    uint32_t shifted = septet[0] | septet[1] << 7 | (uint32_t)septet[2] << 14;

    for (uint8_t window = 0; window < 3; window++) {
        code_symbol *entries = table[window];

        entries[0] = (code_symbol){{0}};
        for (uint8_t filled = 1; filled < 128; filled *= 2) {
            for (uint8_t i = 0; i < 3; i++) {
                uint8_t term = shifted >> 7 * i & 0x7F;
                for (uint8_t entry = 0; entry < filled; entry++) {
                    entries[filled + entry].septet[i] = entries[entry].septet[i] ^ term;
                }
            }
            shifted <<= 1;
            if (shifted >> DUAL_SYMBOL_BITS) {
                shifted ^= SYMBOL_MODULUS;
            }
        }
    }
}
