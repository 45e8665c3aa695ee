/* UOV: what follows from UOV_OIL and UOV_VINEGAR. */
#ifndef MQAVR_UOV_PARAMS_H
#define MQAVR_UOV_PARAMS_H

#define MQAVR_SIGNATURE_BYTES (UOV_OIL + UOV_VINEGAR + 16)
#define MQ_DIGEST_BYTES UOV_OIL

#define PUBLIC_MAP_VARIABLES (UOV_OIL + UOV_VINEGAR)
#define PUBLIC_MAP_EQUATIONS UOV_OIL
#include "core/public_map/params.h"
#define MQAVR_PUBLIC_BYTES PUBLIC_MAP_BYTES

#define MQ_OFFERS_PREPARE 1
#if MQAVR_COMPACT && !MQAVR_VERIFY_ONLY && !defined GF_FILLS_TABLE
#define GF_FILLS_TABLE 1
#endif
#define GF_MADD_FLASH_WIDTHS \
    (STRIPS_OF(UOV_OIL) | STRIPS_OF(UOV_OIL * UOV_OIL) | STRIPS_OF(UOV_VINEGAR))

/* A batch of 255 monomials borrows the system's room, and the scratch after it. */
#define UOV_SCRATCH_BYTES (UOV_OIL < 16 ? 255 - UOV_OIL * UOV_OIL : 1)

#endif
