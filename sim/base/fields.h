/* How the host drives the simulator: one command per line on standard input, one reply per line
 * on standard output. Numbers are decimal, data is hex. A reply ends with "ok" or "error". */
#ifndef FIELDS_H
#define FIELDS_H

#include "base/state.h"

typedef struct {
    Machine machine;
    bool running; /* on its own, between commands */
} Session;

/* A command prints its reply's fields, and returns NULL or what went wrong. */
typedef const char *Command(Session *session);

void begin_fields(char *line);
uint64_t take_number(void);
const char *take_word(void);
const char *take_rest(void);
size_t take_hex(uint8_t **bytes);
size_t decode_hex(char *text); /* in place; returns the number of bytes */
void reply_number(uint64_t number);
void reply_hex(const void *bytes, size_t length);
void exit_if_host_is_gone(void);

#endif
