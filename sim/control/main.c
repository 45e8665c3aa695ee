/* The simulator's event loop: runs the chip in slices, and serves the host, the terminal and GDB
 * between them. It ends with its standard input. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

#include "base/line.h"
#include "control/control.h"
#include "peripherals/peripherals.h"

#define SLICE_CYCLES (1u << 18)
#define FOREVER (-1.0)

/* A slice with this many looks at an idle USART was spent waiting for the host. */
#define IDLE_POLLS (SLICE_CYCLES / 128)

/* While the chip waits for the host, its time must not outrun the host's, or every time-out in
 * the firmware would expire at once. So it rests until `ends_at`, then goes on from `cycle`. */
typedef struct {
    double ends_at;
    uint64_t from_cycle, cycle;
} Rest;

static Session session;
static Nonvolatile memory;
static Rest rest;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double begin_rest(const Chip *chip, uint64_t cycles, uint64_t resume_at)
{
    double seconds = (double)cycles / chip->hertz;
    rest = (Rest){.ends_at = now() + seconds, .from_cycle = chip->cycle, .cycle = resume_at};
    return seconds;
}

static double rest_left(Chip *chip)
{
    if (rest.ends_at == 0)
        return 0;
    if (chip->cycle == rest.from_cycle && chip->service_at) { /* nothing has happened since */
        double left = rest.ends_at - now();
        if (left > 0)
            return left;
        chip->cycle = rest.cycle;
    }
    rest.ends_at = 0;
    return 0;
}

/* Returns how many seconds to wait for input before the next slice. */
static double run_slice(Machine *m)
{
    Chip *chip = &m->chip;
    if (!session.running || line_is_congested())
        return FOREVER;
    double left = rest_left(chip);
    if (left > 0)
        return left;
    m->idle_polls = 0;
    switch (m->stop ? m->stop : machine_run(m, chip->cycle + SLICE_CYCLES, usart_is_listening(m))) {
    case STOP_NONE:
        return m->idle_polls > IDLE_POLLS ? begin_rest(chip, SLICE_CYCLES, chip->cycle) : 0;
    case STOP_IDLE:
        if (chip->service_at == NEVER)
            return FOREVER;
        return begin_rest(chip, chip->service_at - chip->cycle, chip->service_at);
    case STOP_CHECK:
        if (!gdb_is_attached())
            line_hang_up(); /* so that a client learns at once */
        break;
    case STOP_POWER: line_discard_input(); break;
    case STOP_BREAKPOINT: break;
    }
    gdb_report_stop(&session);
    return FOREVER;
}

/* The host sends one command at a time, so no second one can wait in the stream's buffer. */
static void serve_host(void)
{
    static char *line;
    static size_t capacity;
    ssize_t length = getline(&line, &capacity, stdin);
    if (length <= 0 || line[length - 1] != '\n')
        exit(EXIT_SUCCESS);
    line[length - 1] = 0;
    run_command(&session, line);
}

static void watch(fd_set *set, int descriptor, bool wanted, int *end)
{
    if (descriptor < 0 || !wanted)
        return;
    FD_SET(descriptor, set);
    *end = descriptor < *end ? *end : descriptor + 1;
}

static void serve(double timeout)
{
    bool was_congested = line_is_congested();
    line_write_terminal();
    if (was_congested && !line_is_congested())
        timeout = 0;
    int terminal = line_descriptor(), debugger = gdb_descriptor(), end = 0;
    fd_set readable, writable;
    FD_ZERO(&readable);
    FD_ZERO(&writable);
    watch(&readable, STDIN_FILENO, true, &end);
    watch(&readable, debugger, true, &end);
    watch(&readable, terminal, line_has_room(), &end);
    watch(&writable, terminal, line_has_output(), &end);
    struct timespec wait = {.tv_sec = (time_t)timeout};
    wait.tv_nsec = (long)((timeout - (double)wait.tv_sec) * 1e9);
    if (pselect(end, &readable, &writable, NULL, timeout < 0 ? NULL : &wait, NULL) <= 0)
        return;
    if (terminal >= 0 && FD_ISSET(terminal, &readable) && line_read_terminal())
        request_service(&session.machine.chip);
    if (debugger >= 0 && FD_ISSET(debugger, &readable))
        gdb_serve(&session);
    if (FD_ISSET(STDIN_FILENO, &readable))
        serve_host();
}

int main(void)
{
    Machine *m = &session.machine;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for the host, which then closes the input */
    machine_init(m, &memory);
    for (;;)
        serve(run_slice(m));
}
