/* DualModeMS: what follows from GF2_VARIABLES, DUAL_EQUATIONS and, in the dual mode, DUAL_*. */
#ifndef MQAVR_DUALMODEMS_PARAMS_H
#define MQAVR_DUALMODEMS_PARAMS_H

#include "kernels/params.h"

#define MQAVR_SALT_BYTES 0
#define MQ_DIGEST_BYTES (DUAL_EQUATIONS / 8)
#define MQ_SECRET_LAYOUT_BYTES 0
#define MQ_SIGNER_FITS 0
#define GF2_POINTS 1

#ifdef DUAL_SIGNATURES
#define MQAVR_SIGNATURE_STREAMED 1
#define MQAVR_PUBLIC_BYTES (DUAL_ROOTS * MQ_DIGEST_BYTES)
/* The GF(2) kernel's vectors run over the inner signatures here. */
#define GF2_VECTOR_BYTES DIVIDE_UP(DUAL_SIGNATURES, 8)
#define SYMBOL_MODULUS ((1L << DUAL_SYMBOL_BITS) | DUAL_SYMBOL_TAPS)
#define SYMBOL_TOP_BITS (DUAL_SYMBOL_BITS - 14)
/* Eight symbols fill DUAL_SYMBOL_BITS bytes, so a chunk holds whole symbols. */
#define MQAVR_CHUNK_BYTES (24 * DUAL_SYMBOL_BITS)
#else
#define MQAVR_SIGNATURE_BYTES DIVIDE_UP(GF2_VARIABLES, 8)
#define GF2_VECTOR_BYTES MQ_DIGEST_BYTES
#include "core/gf2/params.h"
#endif

#endif
