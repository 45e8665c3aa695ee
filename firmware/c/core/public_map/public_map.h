/* A public key of PUBLIC_MAP_EQUATIONS quadratic forms in PUBLIC_MAP_VARIABLES, evaluated at a
 * public point. The set names one of the C files in this folder, with the matching key layout. */
#ifndef MQAVR_PUBLIC_MAP_H
#define MQAVR_PUBLIC_MAP_H

typedef struct {
    uint8_t sum[PUBLIC_MAP_SUM_BYTES]; /* the equations, and any padding */
    uint8_t scratch[PUBLIC_MAP_SCRATCH_BYTES];
    uint8_t point[PUBLIC_MAP_VARIABLES + 1];
} public_map;

/* Adds to map->sum the image of the point whose codes are in map->point, followed by a zero. */
mqavr_status mqavr_public_map_add(public_map *map, mqavr_flash_address key,
                                  const mqavr_reader *reader);

/* MQAVR_OK if the sum is zero. */
static inline mqavr_status public_map_verdict(const public_map *map)
{
    uint8_t difference = 0;

    for (uint8_t i = 0; i < PUBLIC_MAP_EQUATIONS; i++)
        difference |= map->sum[i];
    return difference ? MQAVR_INVALID : MQAVR_OK;
}

#endif
