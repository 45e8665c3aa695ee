/* The serial port, 8N1. Received bytes go to the inbox. */
#ifndef DRIVERS_UART_H
#define DRIVERS_UART_H

#include <stdint.h>

void uart_init(void);

/* Queues a byte, and sleeps while the queue is full. */
void uart_put(uint8_t byte);

/* Sleeps until the queue is empty. */
void uart_drain(void);

#endif
