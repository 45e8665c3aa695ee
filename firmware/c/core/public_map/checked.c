/* A private check key in the public key's place. It gives no image, only whether the image equals
 * the sum, so that is all that this leaves there: zeros if it does. */
#include <string.h>

#include "core/check_key.h"

mqavr_status mqavr_public_map_add(public_map *map, mqavr_flash_address key,
                                  const mqavr_reader *reader)
{
    mqavr_status verdict = mqavr_check_point(map->point, map->sum, key, MQAVR_CHECK_BITS / 8,
                                             map->scratch, CHECK_KEY_BATCH);

    (void)reader;
    memset(map->sum, verdict ^ MQAVR_OK, sizeof map->sum);
    return MQAVR_OK;
}
