/* MQQ-SIG: what follows from its MQQ_BITS variables. */
#ifndef MQAVR_MQQ_PARAMS_H
#define MQAVR_MQQ_PARAMS_H

/* A signature is two points, one for each half of the digest. */
#define MQAVR_SIGNATURE_BYTES (2 * MQQ_BITS / 8)
#define MQAVR_SALT_BYTES 0
#define SHA2_BITS 256
#define MQ_DIGEST_BYTES 32

#define GF2_POINTS 2
#define GF2_VARIABLES MQQ_BITS
#define GF2_VECTOR_BYTES (MQQ_BITS / 16)
#include "core/gf2/params.h"

#endif
