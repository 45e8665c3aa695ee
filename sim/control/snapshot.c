/* One saved state of the whole chip, to which a campaign returns again and again. */
#include <stdlib.h>
#include <string.h>

#include "base/line.h"
#include "control/control.h"

static struct {
    bool taken;
    Chip chip;
    Nonvolatile memory;
    Stop stop;
    uint64_t counted_cycles, overruns, nvm_steps, cut_at_step, cut_seed;
    uint8_t *input; /* what the host had sent, and the chip had not yet received */
    size_t input_length;
} saved;

const char *command_snapshot(Session *session)
{
    const Machine *m = &session->machine;
    const uint8_t *input;
    size_t length = line_peek_input(&input);
    uint8_t *copy = realloc(saved.input, length + 1);
    if (!copy)
        return "there is no memory for a snapshot";
    saved.input = copy;
    if (length)
        memcpy(saved.input, input, length);
    saved.input_length = length;
    saved.taken = true;
    saved.chip = m->chip;
    saved.memory = *m->memory;
    saved.stop = m->stop;
    saved.counted_cycles = m->counted_cycles;
    saved.overruns = m->overruns;
    saved.nvm_steps = m->nvm_steps;
    saved.cut_at_step = m->cut_at_step;
    saved.cut_seed = m->cut_seed;
    return NULL;
}

const char *command_restore(Session *session)
{
    Machine *m = &session->machine;
    const uint8_t *output;
    if (!saved.taken)
        return "there is no snapshot; call snapshot first";
    memory_restore(m, &saved.memory);
    m->chip = saved.chip;
    m->stop = saved.stop;
    m->counted_cycles = saved.counted_cycles;
    m->overruns = saved.overruns;
    m->nvm_steps = saved.nvm_steps;
    m->cut_at_step = saved.cut_at_step;
    m->cut_seed = saved.cut_seed;
    line_collect(&output);
    line_discard_input();
    line_send(saved.input, saved.input_length);
    return NULL;
}
