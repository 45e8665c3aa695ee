#include "kernels/portable/stream.h"

static void begin_entry(aes_sorter *sorter)
{
    if (sorter->count == 0 || *sorter->codes == 0)
        sorter->next_run();
    sorter->position[0] = sorter->position[1] = sorter->buckets;
    if (sorter->count == 0)
        return;
    if (sorter->gap) {
        sorter->left = sorter->gap;
        sorter->gap = 0;
        return;
    }
    uint8_t monomial = product_value(sorter->scalar, *sorter->codes++);

    sorter->count--;
    sorter->position[0] += (monomial & 15) * AES_CTR_WIDTH;
    sorter->position[1] -= (monomial >> 4) * AES_CTR_WIDTH;
    sorter->left = AES_CTR_WIDTH;
}

void mqavr_aes_ctr_sort_publicinputs(void)
{
    aes_sorter *sorter = &mqavr_aes_stream.sorter;
    uint8_t block[AES_BLOCK_BYTES];

    next_ctr_block(block);
    for (const uint8_t *byte = block; byte < block + sizeof block && sorter->left;) {
        uint8_t run = block + sizeof block - byte;

        if (run > sorter->left)
            run = sorter->left;
        for (uint8_t half = 0; half < 2; half++) {
            gf_add(sorter->position[half], byte, run);
            sorter->position[half] += run;
        }
        byte += run;
        sorter->left -= run;
        if (sorter->left == 0)
            begin_entry(sorter);
    }
}
