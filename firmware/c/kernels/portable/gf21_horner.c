#include "schemes/dualmodems/gf21.h"

void mqavr_gf21_horner(gf21 *value, const gf21_table table, const gf21 *coefficients, uint8_t count)
{
    while (count--) {
        gf21 next = *coefficients++;

        for (uint8_t window = 0; window < 3; window++) {
            const gf21 *product = &table[window][value->septet[window]];
            for (uint8_t i = 0; i < 3; i++) {
                next.septet[i] ^= product->septet[i];
            }
        }
        *value = next;
    }
}
