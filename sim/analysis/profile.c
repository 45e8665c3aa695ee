/* Cycles by call tree. The host names where each function starts, and a shadow of the stack follows
 * calls, interrupts and returns. */
#include "analysis/analysis.h"

#define MAX_NODES 65536
#define MAX_DEPTH 256
#define ROOT 0

/* One function, reached by one chain of callers. A link of ROOT means none. */
typedef struct {
    uint32_t function, parent, first_child, next_sibling;
    uint64_t own_cycles;
} Node;

typedef struct {
    uint32_t caller, callee; /* nodes; the callee is ROOT until its first instruction */
    uint16_t sp;             /* just below the return address */
} Frame;

static uint32_t function_at[CODE_SLOTS]; /* its start, in words */
static Node nodes[MAX_NODES];
static Frame frames[MAX_DEPTH]; /* the first stands for whatever ran when the profile began */
static uint32_t node_count, depth, current;
static uint64_t charged_until;
static bool counts_all_cycles, has_returned, frame_changed, only_reserves_stack;

static uint64_t cycles_so_far(const Machine *m)
{
    const Chip *chip = &m->chip;
    if (counts_all_cycles)
        return chip->cycle;
    return m->counted_cycles + (chip->timer[STOPWATCH].clock ? chip->cycle - chip->timers_updated_at : 0);
}

static void charge_current(const Machine *m)
{
    uint64_t now = cycles_so_far(m);
    nodes[current].own_cycles += now - charged_until;
    charged_until = now;
}

/* A tree that is full charges the caller. */
static uint32_t child_of(uint32_t parent, uint32_t function)
{
    uint32_t *link = &nodes[parent].first_child;
    while (*link && nodes[*link].function != function)
        link = &nodes[*link].next_sibling;
    if (!*link && node_count < MAX_NODES) {
        nodes[node_count] = (Node){.function = function, .parent = parent};
        *link = node_count++;
    }
    return *link ? *link : parent;
}

/* Code that a function jumps to, instead of calling it, counts as its child as well. */
static uint32_t node_of(Frame *frame, uint32_t function)
{
    if (frame == frames)
        return child_of(ROOT, function);
    if (frame->callee == ROOT)
        frame->callee = frame->caller != ROOT && nodes[frame->caller].function == function
                            ? frame->caller /* a subroutine without a name of its own */
                            : child_of(frame->caller, function);
    return nodes[frame->callee].function == function ? frame->callee : child_of(frame->callee, function);
}

/* SP decides, since longjmp and a reset leave frames without returning from them. */
static void drop_frames_below(uint32_t sp)
{
    while (depth && frames[depth].sp < sp)
        depth--;
    frame_changed = true;
}

static void observe(Machine *m, const Instruction *in)
{
    const Cpu *cpu = &m->chip.cpu;
    uint32_t function = function_at[cpu->pc];
    if (has_returned)
        drop_frames_below(cpu->sp);
    if (frame_changed || function != nodes[current].function) {
        charge_current(m);
        current = node_of(&frames[depth], function);
        frame_changed = false;
    }
    has_returned = in->op == OP_RET || in->op == OP_RETI;
    only_reserves_stack = in->op == OP_CALL && in->k == cpu->pc + in->words; /* avr-gcc's rcall .+0 */
}

static void enter(Machine *m)
{
    uint16_t sp = m->chip.cpu.sp;
    if (only_reserves_stack) {
        only_reserves_stack = false;
        return;
    }
    drop_frames_below(sp + 1u);
    /* After a return nothing of the caller has run yet, so `current` is still the callee. */
    uint32_t caller = has_returned || current == ROOT ? frames[depth].callee : current;
    has_returned = false;
    if (depth + 1 < MAX_DEPTH)
        frames[++depth] = (Frame){.caller = caller, .sp = sp};
}

static const Observer profiler = {.before_instruction = observe, .after_return_address = enter};

/* Takes whether cycles count while the stopwatch stands, the number of functions, and their
 * addresses in rising order. */
const char *command_start_profile(Session *session)
{
    counts_all_cycles = take_number();
    uint32_t pc = 0, function = 0;
    for (uint64_t left = take_number() + 1; left; left--) {
        uint64_t next = left > 1 ? take_number() / 2 : CODE_SLOTS;
        for (; pc < next && pc < CODE_SLOTS; pc++)
            function_at[pc] = function;
        function = pc;
    }
    nodes[ROOT] = (Node){0};
    node_count = 1;
    depth = current = ROOT;
    has_returned = only_reserves_stack = false;
    frame_changed = true;
    charged_until = cycles_so_far(&session->machine);
    session->machine.observer = &profiler;
    return NULL;
}

/* Replies with "parent address cycles" for each node from number 1 on. A parent comes first. */
const char *command_profile(Session *session)
{
    if (session->machine.observer != &profiler)
        return "the profiler is off; call start_profile first";
    charge_current(&session->machine);
    for (const Node *node = nodes + 1; node < nodes + node_count; node++) {
        reply_number(node->parent);
        reply_number(node->function * 2);
        reply_number(node->own_cycles);
    }
    return NULL;
}
