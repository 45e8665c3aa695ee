/* What happens between requests: a change of the line's rate, and the end of an idle session. */
#include "app/manage.h"
#include "app/prepared.h"
#include "hal/alarm.h"
#include "hal/uart.h"

#if BOARD_RATE_COUNT > 1

/* The reply leaves at the old rate, so the change waits. 0 for none, else the index plus one. */
static uint8_t next_rate;

reply_status command_set_rate(uint8_t index)
{
    if (index < BOARD_RATE_COUNT)
        next_rate = index + 1;
    return STATUS_OK;
}

#endif

void session_touch(void)
{
    if (session_has_secrets)
        alarm_restart();
}

/* A message that is being hashed survives, so a host that waits for a slow pipe can load its key
 * again. Only the link can reach a prepared state or the witness's copy of the seed, by ending the
 * whole session. */
static bool drop_secrets(void)
{
    bool has_copies = session_has_key && (MQAVR_HARDENED || prepared_is_ready);

    slot_abandon();
    keys_end_session();
    return has_copies;
}

bool session_sleep(void)
{
#if BOARD_RATE_COUNT > 1
    if (next_rate != 0) {
        uart_set_rate(next_rate - 1);
        next_rate = 0;
        board_mask_interrupts();
        return false;
    }
#endif
    if (alarm_rang() && session_has_secrets) {
        bool ends_session = drop_secrets();
        board_mask_interrupts();
        return ends_session;
    }
    board_sleep();
    return false;
}
