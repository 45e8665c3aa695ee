/* The serial line between the USARTs and the host: two queues, and a pseudo-terminal on request. */
#ifndef LINE_H
#define LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The chip's end. line_take gives -1 if nothing waits. */
int line_take(void);
void line_put(uint8_t byte);

/* The byte as the other end reads it when the chip's rate is `baud`: garbage if the rates differ,
 * or exceed the bridge's. Then LINE_GARBLED is added, which a USART takes for a framing error.
 * Without a bridge every rate passes. */
enum { LINE_GARBLED = 0x100 };
uint16_t line_pass(uint8_t byte, double baud);

/* `most_baud` 0 removes the bridge. With `host_baud` 0 the host's rate is the terminal's. */
void line_set_bridge(uint32_t most_baud, uint32_t host_baud);

/* Called between two bytes, so that a long write of the host arrives without a gap. */
void line_top_up(void);

/* The host's end, without a terminal. The output stays valid until the chip runs again. */
void line_send(const uint8_t *bytes, size_t length);
size_t line_collect(const uint8_t **bytes);
bool line_has_output(void);
void line_discard_input(void);
size_t line_peek_input(const uint8_t **bytes);

/* The host's end, as a terminal. line_open returns its path, or NULL. */
const char *line_open(void);
void line_hang_up(void);
int line_descriptor(void); /* -1 without a terminal */
bool line_has_room(void);
bool line_read_terminal(void);
void line_write_terminal(void);

/* Nobody reads the output, so the chip should wait. */
bool line_is_congested(void);

#endif
