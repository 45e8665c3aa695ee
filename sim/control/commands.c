/* The table of commands, and the small ones that read or set the machine's state. */
#include <stdio.h>
#include <string.h>

#include "analysis/analysis.h"
#include "control/control.h"
#include "peripherals/peripherals.h"

static void reply_report(const Report *report)
{
    reply_number(report->address);
    reply_hex(report->text, strlen(report->text));
}

static const char *command_read(Session *session)
{
    uint64_t address = take_number(), length = take_number();
    const uint8_t *bytes = memory_at(&session->machine, address, length);
    if (!bytes)
        return "the range lies outside the memory";
    reply_hex(bytes, length);
    return NULL;
}

static const char *command_write(Session *session)
{
    uint8_t *bytes;
    uint64_t address = take_number();
    size_t length = take_hex(&bytes);
    return memory_write(&session->machine, address, bytes, length) ? NULL : "the range lies outside the memory";
}

static const char *command_stack_limit(Session *session)
{
    session->machine.stack_limit = (uint16_t)take_number();
    return NULL;
}

static const char *command_reset(Session *session)
{
    line_discard_input();
    machine_reset(&session->machine, take_number() ? RESET_POWER : RESET_EXTERNAL);
    return NULL;
}

static const char *command_cut_power(Session *session)
{
    Machine *m = &session->machine;
    uint64_t step = take_number();
    m->cut_at_step = step ? m->nvm_steps + step : 0;
    m->cut_seed = take_number();
    return NULL;
}

static const char *command_running(Session *session)
{
    Machine *m = &session->machine;
    session->running = take_number();
    if (session->running && m->stop == STOP_BREAKPOINT)
        machine_step(m);
    return NULL;
}

static const char *command_status(Session *session)
{
    Machine *m = &session->machine;
    timers_update(m);
    reply_number(m->stop);
    reply_number(m->chip.cycle);
    reply_number(m->counted_cycles);
    reply_number((uint64_t)(clock_seconds(&m->chip) * 1e9));
    reply_number(m->chip.hertz);
    reply_number(SRAM_END - m->chip.lowest_sp);
    reply_number(m->overruns);
    reply_number(m->nvm_steps);
    reply_number(m->chip.activity != AWAKE);
    reply_number(gdb_is_attached());
    return NULL;
}

static const char *command_erasures(Session *session)
{
    for (size_t page = 0; page < FLASH_BYTES / FLASH_PAGE_BYTES; page++)
        reply_number(session->machine.erasures[page]);
    return NULL;
}

static const char *command_failure(Session *session)
{
    reply_report(&session->machine.failure);
    return NULL;
}

static const char *command_warnings(Session *session)
{
    for (unsigned i = 0; i < session->machine.warning_count; i++)
        reply_report(&session->machine.warnings[i]);
    return NULL;
}

static const char *command_reset_stack_peak(Session *session)
{
    Chip *chip = &session->machine.chip;
    chip->lowest_sp = chip->sp_half_written ? SRAM_END : chip->cpu.sp;
    return NULL;
}

static const char *command_aes(Session *session)
{
    const Aes *aes = &session->machine.chip.aes;
    reply_hex(aes->state, sizeof aes->state);
    reply_hex(aes->key, sizeof aes->key);
    return NULL;
}

static const char *command_port(Session *session)
{
    (void)session;
    const char *path = line_open();
    if (path)
        printf("%s ", path);
    return path ? NULL : "no pseudo-terminal is available";
}

static const char *command_send(Session *session)
{
    uint8_t *bytes;
    size_t length = take_hex(&bytes);
    line_send(bytes, length);
    request_service(&session->machine.chip);
    return NULL;
}

static const char *command_receive(Session *session)
{
    (void)session;
    const uint8_t *bytes;
    size_t length = line_collect(&bytes);
    reply_hex(bytes, length);
    return NULL;
}

#define COMMAND(name) {#name, command_##name}
static const struct {
    const char *name;
    Command *run;
} commands[] = {
    COMMAND(configure), COMMAND(quirks), COMMAND(bridge), COMMAND(hold_low), COMMAND(tap),
    COMMAND(fuse_settings), COMMAND(reset_at), COMMAND(erase_chip), COMMAND(brown_out),
    COMMAND(state_file), COMMAND(load), COMMAND(symbols), COMMAND(stack_limit),
    COMMAND(read), COMMAND(write), COMMAND(cpu), COMMAND(aes),
    COMMAND(reset), COMMAND(cut_power), COMMAND(running), COMMAND(run), COMMAND(call), COMMAND(break),
    COMMAND(skip), COMMAND(snapshot), COMMAND(restore),
    COMMAND(status), COMMAND(erasures), COMMAND(failure), COMMAND(warnings), COMMAND(reset_stack_peak),
    COMMAND(port), COMMAND(send), COMMAND(receive), COMMAND(gdb),
    COMMAND(start_profile), COMMAND(profile),
    COMMAND(start_taint), COMMAND(taint), COMMAND(watch_return), COMMAND(findings), COMMAND(residue),
    COMMAND(made_public),
    COMMAND(capture), COMMAND(rehearse), COMMAND(locate), COMMAND(inject),
};

void run_command(Session *session, char *line)
{
    begin_fields(line);
    const char *name = take_word(), *error = "unknown command";
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (!strcmp(name, commands[i].name)) {
            error = commands[i].run(session);
            break;
        }
    }
    if (error) {
        reply_hex(error, strlen(error));
        puts("error");
    } else {
        puts("ok");
    }
    fflush(stdout);
}
