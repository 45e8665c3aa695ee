/* The host's commands, and the debugger. */
#ifndef CONTROL_H
#define CONTROL_H

#include "base/fields.h"
#include "machine/machine.h"

/* commands.c */
void run_command(Session *session, char *line);

/* setup.c */
Command command_configure, command_quirks, command_bridge, command_hold_low, command_tap;
Command command_fuse_settings, command_reset_at, command_erase_chip, command_brown_out;

/* elf.c */
Command command_load, command_symbols;

/* state_file.c */
Command command_state_file;

/* execution.c */
Command command_run, command_call, command_cpu, command_break, command_skip;

/* snapshot.c */
Command command_snapshot, command_restore;

/* gdb.c */
Command command_gdb;
int gdb_descriptor(void);
void gdb_serve(Session *session);
bool gdb_is_attached(void);
void gdb_report_stop(Session *session);

#endif
