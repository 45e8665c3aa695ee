#include "kernels/portable/portable.h"

void mqavr_gf_to_codes(uint8_t *codes, const uint8_t *values, uint8_t count)
{
    uint8_t sum = 0;

    for (uint8_t i = 0; i < count; i++) {
        sum ^= values[i];
        codes[i] = gf_code(values[i]);
    }
    codes[count] = gf_code(sum);
}
