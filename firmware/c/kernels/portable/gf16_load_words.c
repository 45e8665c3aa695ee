#include "kernels/gf.h"
#include "kernels/gf16.h"

void mqavr_gf16_load_words(uint8_t *words, uint32_t address, uint8_t count, uint16_t gap)
{
    for (; count > 0; count--, words += GF16_WORD_BYTES, address += gap)
        mqavr_flash_take(words, GF16_WORD_BYTES, &address);
}
