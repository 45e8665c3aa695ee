#include "kernels/gf_public.h"
#include "kernels/portable/portable.h"

uint16_t *mqavr_gf_link_row_publicinputs(uint16_t *node, uint8_t scalar, const uint8_t *codes,
                                   const uint8_t *end)
{
    for (; codes < end; codes++, node++) {
        uint8_t *head = SCRATCH_LIST_HEADS + gf_multiply(scalar, *codes);

        if (head == SCRATCH_LIST_HEADS)
            continue;
        *node = head[0] | (uint16_t)head[256] << 8;
        head[0] = (uint8_t)(uintptr_t)node;
        head[256] = (uintptr_t)node >> 8;
    }
    return node;
}
