/* Tools that watch a run. Each costs nothing until its command turns it on. */
#ifndef ANALYSIS_H
#define ANALYSIS_H

#include "base/fields.h"
#include "base/line.h"
#include "machine/machine.h"

/* profile.c */
Command command_start_profile, command_profile;

/* taint.c, residue.c */
Command command_start_taint, command_taint, command_findings, command_made_public;
Command command_watch_return, command_residue;

/* fault_sites.c, faults.c */
Command command_capture, command_rehearse, command_locate, command_inject;

/* The time between the entry to a routine and its return. */
typedef struct {
    uint32_t entry;
    uint16_t sp; /* at the entry, or 0 while the routine is not running */
} Span;

/* These two look at an instruction that is about to run. */
static inline bool span_begins(Span *span, const Cpu *cpu)
{
    if (span->sp || cpu->pc != span->entry)
        return false;
    span->sp = cpu->sp;
    return true;
}

static inline bool span_ends(Span *span, const Cpu *cpu, const Instruction *instruction)
{
    if (instruction->op != OP_RET || cpu->sp != span->sp)
        return false;
    span->sp = 0;
    return true;
}

#endif
