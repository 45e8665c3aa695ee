/* MQQ-SIG verification: both halves of the signature meet the public key in one pass. */
#include <string.h>

#include "core/gf2/quadratic.h"
#include "schemes/scheme.h"

mqavr_status mqavr_scheme_verify(const uint8_t *signature, const mq_message *message,
                       mqavr_flash_address public_key, const mqavr_reader *reader,
                       mqavr_verify_workspace *workspace)
{
    if (mqavr_gf2_evaluate_publicinputs(workspace, signature, public_key, reader) != MQAVR_OK) {
        return MQAVR_READ_FAILED;
    }
    return memcmp(workspace->values, message->digest, MQQ_VECTOR_BYTES) ? MQAVR_INVALID : MQAVR_OK;
}
