/* The serial port, 8N1. Received bytes go to the inbox. */
#ifndef HAL_UART_H
#define HAL_UART_H

#include <stdint.h>

void uart_init(void);

/* Queues a byte, and sleeps while the queue is full. */
void uart_put(uint8_t byte);

/* Sleeps until the queue is empty. */
void uart_drain(void);

/* Call after sending: waits until the last byte has left, and takes the rate at `index` in
 * BOARD_RATES. A framing error brings back the first one, BOARD_BAUD. A zero that is sent at that
 * rate is such an error at any faster one. */
void uart_set_rate(uint8_t index);

#endif
