#include "kernels/portable/portable.h"

void mqavr_gf_madd_flash_tables(uint8_t *sums, uint8_t width, const uint8_t *tables, uint8_t count,
                                uint32_t rows, uint8_t matrices)
{
    for (; matrices > 0; matrices--, sums += GF_MADD_TABLES_SUMS, rows += GF_MADD_TABLES_STRIDE) {
        uint32_t coefficient = rows;

        for (const uint8_t *table = tables; table < tables + 256 * count; table += 256) {
            for (uint8_t i = 0; i < width; i++)
                sums[i] ^= table[pgm_read_byte_far(coefficient++)];
        }
    }
}
