/* A key in flash, with an entry for every monomial. */
#include "core/public_map/linked_sum.h"

mqavr_status mqavr_public_map_add(public_map *map, mqavr_flash_address key,
                                  const mqavr_reader *reader)
{
    const uint8_t *end = map->point + PUBLIC_MAP_VARIABLES;
    /* The last nodes run on into the codes, but never reach one that is still needed. */
    uint16_t *nodes = (uint16_t *)((uint8_t *)map + offsetof(public_map, scratch)), *node = nodes;

    (void)reader;
    for (const uint8_t *codes = map->point; codes < end; codes++)
        node = mqavr_gf_link_row_publicinputs(node, *codes, codes, end);
    add_linked(map->sum, nodes, PUBLIC_MAP_MONOMIALS, key);
    return MQAVR_OK;
}
