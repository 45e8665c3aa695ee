/* Entries in flash, summed in the order of their monomials' codes: a coefficient costs one XOR. */
#ifndef MQAVR_LINKED_SUM_H
#define MQAVR_LINKED_SUM_H

#include "kernels/gf_public.h"
#include "mqavr.h"

/* Adds `count` linked entries, strip by strip, and empties the lists. */
static inline void add_linked(uint8_t *sum, const uint16_t *nodes, uint16_t count,
                              mqavr_flash_address entries)
{
    for (uint8_t strip = 1; strip < PUBLIC_MAP_STRIPS; strip++) {
        mqavr_gf_sum_linked_publicinputs(sum, PUBLIC_MAP_WIDTH, nodes, count, entries);
        sum += PUBLIC_MAP_WIDTH;
        entries += (uint32_t)PUBLIC_MAP_WIDTH * count;
        mqavr_keep_alive();
    }
    mqavr_gf_sum_linked_publicinputs(sum, PUBLIC_MAP_LAST_WIDTH, nodes, count, entries);
    mqavr_wipe(SCRATCH_LIST_HEADS, SCRATCH_BYTES);
}

#endif
