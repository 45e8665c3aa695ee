/* Verification for the schemes over GF(256) whose public key is one quadratic map. */
#include <string.h>

#include "kernels/gf.h"
#include "schemes/scheme.h"

#define VARIABLES (MQAVR_SIGNATURE_BYTES - MQAVR_SALT_BYTES)

mqavr_status mqavr_scheme_verify(const uint8_t *signature, const mq_message *message,
                       mqavr_flash_address public_key, const mqavr_reader *reader,
                       mqavr_verify_workspace *workspace)
{
    memcpy(workspace->sum, message->digest, PUBLIC_MAP_EQUATIONS);
    if (PUBLIC_MAP_TAKES_VALUES)
        memcpy(workspace->point, signature, VARIABLES);
    else
        mqavr_gf_to_codes(workspace->point, signature, VARIABLES);
#if PUBLIC_MAP_VARIABLES > VARIABLES
    /* One more variable, always 1, makes the linear and constant terms quadratic. */
    workspace->point[VARIABLES] = PUBLIC_MAP_TAKES_VALUES ? 1 : GF_ONE;
#endif
    workspace->point[PUBLIC_MAP_VARIABLES] = 0;
    if (mqavr_public_map_add(workspace, public_key, reader) != MQAVR_OK)
        return MQAVR_READ_FAILED;
    return public_map_verdict(workspace);
}
