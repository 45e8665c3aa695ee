#include <avr/io.h>

#include "schemes/scheme.h"

#if MQAVR_HARDENED
/* A fault can turn into a stray wipe, and a signature of zeros is valid for a target of zeros. */
static bool is_blank(const mq_message *message)
{
    uint8_t any = 0;

    for (uint8_t i = 0; i < sizeof message->digest; i++)
        any |= message->digest[i];
    return any == 0;
}

/* Where there is no memory, the sums would read as zero too. */
static bool lies_in_sram(const mqavr_verify_workspace *workspace)
{
    return (uintptr_t)workspace - RAMSTART <= RAMEND + 1 - RAMSTART - sizeof *workspace;
}
#endif

mqavr_status mqavr_verify_digest(const uint8_t *signature, const mqavr_message *message,
                                 mqavr_flash_address public_key, const mqavr_reader *reader,
                                 mqavr_verify_workspace *workspace)
{
    mqavr_status status =
        mqavr_scheme_verify(signature, &message->copies[0], public_key, reader, workspace);

#if MQAVR_HARDENED
    mq_clear_fixed_registers();
    /* MQAVR_OK appears nowhere here, so it can only come from the two runs. */
    if (status !=
            mqavr_scheme_verify(signature, &message->copies[1], public_key, reader, workspace) ||
        is_blank(&message->copies[1]) || !lies_in_sram(workspace) || mqavr_table_damage())
        return MQAVR_FAULT;
#endif
    return status;
}
