/* The inner mode of DualModeMS: the streamed system must map the signature to the digest. */
#include <string.h>

#include "core/gf2/quadratic.h"
#include "schemes/scheme.h"

#define LAST_BYTE_BITS ((GF2_VARIABLES - 1) % 8 + 1)

mqavr_status mqavr_scheme_verify(const uint8_t *signature, const mq_message *message,
                       mqavr_flash_address public_key, const mqavr_reader *reader,
                       mqavr_verify_workspace *workspace)
{
    if (mqavr_gf2_evaluate_publicinputs(workspace, signature, public_key, reader) != MQAVR_OK) {
        return MQAVR_READ_FAILED;
    }
    if (signature[MQAVR_SIGNATURE_BYTES - 1] >> LAST_BYTE_BITS) {
        return MQAVR_INVALID;
    }
    return memcmp(workspace->values, message->digest, DUAL_DIGEST_BYTES) ? MQAVR_INVALID : MQAVR_OK;
}
