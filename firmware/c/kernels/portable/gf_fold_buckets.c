#include "kernels/gf_public.h"
#include "kernels/portable/portable.h"

void mqavr_gf_fold_buckets(uint8_t sum[8], const uint8_t buckets[256])
{
    for (uint8_t value = 255; value > 0; value--) {
        uint8_t bits = buckets[value];

        for (uint8_t *equation = sum; bits != 0; bits >>= 1, equation++) {
            if (bits & 1)
                *equation ^= value;
        }
    }
}
