/* What a failed check does. */
#include <stdarg.h>
#include <stdio.h>

#include "base/state.h"

static void stop_with(Machine *m, const char *format, va_list arguments)
{
    if (m->stop == STOP_CHECK)
        return;
    m->stop = STOP_CHECK;
    m->failure.address = m->chip.cpu.pc * 2;
    vsnprintf(m->failure.text, MESSAGE_BYTES, format, arguments);
    request_service(&m->chip);
}

static void warn_once(Machine *m, const char *format, va_list arguments)
{
    uint32_t address = m->chip.cpu.pc * 2;
    for (unsigned i = 0; i < m->warning_count; i++)
        if (m->warnings[i].address == address)
            return;
    if (m->warning_count == MAX_WARNINGS)
        return;
    Report *warning = &m->warnings[m->warning_count++];
    warning->address = address;
    vsnprintf(warning->text, MESSAGE_BYTES, format, arguments);
}

void halt(Machine *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop_with(m, format, arguments);
    va_end(arguments);
}

void violation(Machine *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (m->lenient ? warn_once : stop_with)(m, format, arguments);
    va_end(arguments);
}

bool ccp_allows(Machine *m, uint8_t key, const char *what)
{
    if (m->chip.ccp == key && m->chip.cycle < m->chip.ccp_ends_at)
        return true;
    violation(m, "%s needs CCP = 0x%02X at most %d cycles before, and no store between", what, key,
              GUARD_CYCLES);
    return false;
}
