#include "kernels/gf_public.h"
#include "kernels/portable/portable.h"

void mqavr_gf_madd_tables_publicinputs(uint8_t *sum, const uint8_t *coefficients,
                                       const uint8_t *tables, uint8_t count, uint8_t scalar)
{
    for (uint8_t strip = 0; strip < GF_TABLE_STRIPS; strip++) {
        uint8_t row[GF_TABLE_WIDTH] = {0};

        for (const uint8_t *table = tables; table < tables + 256 * count; table += 256) {
            for (uint8_t i = 0; i < GF_TABLE_WIDTH; i++)
                row[i] ^= table[*coefficients++];
        }
        for (uint8_t i = 0; i < GF_TABLE_WIDTH; i++)
            *sum++ ^= product_value(scalar, gf_code(row[i]));
    }
}
