#include "core/coefficients.h"

void mqavr_stream_add_quadratic(uint8_t *sum, uint8_t width, const uint8_t *codes, uint8_t count)
{
    for (; count > 0; count--, codes++) {
        mqavr_aes_ofb_madd(sum, width, codes, count, 0, *codes);
        mqavr_keep_alive();
    }
}

void mqavr_stream_add_system(uint8_t *system, uint8_t size, const uint8_t *codes, uint8_t count)
{
    for (uint8_t row = 0; row < size; row++, system += size) {
        mqavr_aes_ofb_madd(system, size, codes, count, 0, GF_ONE);
        mqavr_keep_alive();
    }
}
