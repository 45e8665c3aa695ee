#include "kernels/gf_public.h"
#include "kernels/portable/portable.h"

void mqavr_gf_bucket_bits_publicinputs(uint8_t *buckets, const uint8_t *codes, uint8_t scalar,
                                 uint32_t *cursor, const uint8_t *end)
{
    uint32_t address = *cursor;

    for (; codes < end; codes++) {
        uint8_t *bucket = buckets + product_value(scalar, *codes);

        for (uint8_t lane = 0; lane < GF_BUCKET_LANES; lane++)
            bucket[256 * lane] ^= pgm_read_byte_far(address++);
    }
    *cursor = address;
}
