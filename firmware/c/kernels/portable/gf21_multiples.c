#include "schemes/dualmodems/gf21.h"

#define MODULUS 0x200005

void mqavr_gf21_multiples(gf21_table table, const gf21 *factor)
{
    const uint8_t *septet = factor->septet;
    uint32_t shifted = septet[0] | septet[1] << 7 | (uint32_t)septet[2] << 14;

    for (uint8_t window = 0; window < 3; window++) {
        gf21 *entries = table[window];

        entries[0] = (gf21){{0}};
        for (uint8_t filled = 1; filled < 128; filled *= 2) {
            for (uint8_t i = 0; i < 3; i++) {
                uint8_t term = shifted >> 7 * i & 0x7F;
                for (uint8_t entry = 0; entry < filled; entry++) {
                    entries[filled + entry].septet[i] = entries[entry].septet[i] ^ term;
                }
            }
            shifted <<= 1;
            if (shifted >> GF21_BITS) {
                shifted ^= MODULUS;
            }
        }
    }
}
