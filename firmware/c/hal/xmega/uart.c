#include "hal/uart.h"

#include <avr/interrupt.h>
#include <avr/io.h>

#include "hal/board.h"
#include "hal/inbox.h"
#include "hal/read_within.h"

#define PASTE(left, right) left##right
#define USART_NAMED(suffix) PASTE(USART, suffix)
#define USART USART_NAMED(BOARD_USART)
#define PASTE_VECTOR(suffix, event) USART##suffix##_##event##_vect
#define USART_VECTOR(suffix, event) PASTE_VECTOR(suffix, event)

/* Holds a whole acknowledgement, so that hashing goes on while it leaves. */
#define QUEUE_BYTES 16

static uint8_t queue[QUEUE_BYTES];
static volatile uint8_t queued, sent;

void uart_init(void)
{
    BOARD_SERIAL_PORT.OUTSET = 1 << BOARD_TX_PIN;
    BOARD_SERIAL_PORT.DIRSET = 1 << BOARD_TX_PIN;
    BOARD_SERIAL_PORT.DIRCLR = 1 << BOARD_RX_PIN;
    USART.BAUDCTRLB = BOARD_BAUDCTRLB;
    USART.BAUDCTRLA = BOARD_BAUDCTRLA;
    USART.CTRLC = USART_CHSIZE_8BIT_gc;
    USART.CTRLA = USART_RXCINTLVL_LO_gc;
    USART.CTRLB = USART_RXEN_bm | USART_TXEN_bm;
}

void uart_put(uint8_t byte)
{
    cli();
    while ((uint8_t)(queued - sent) == QUEUE_BYTES)
        board_sleep();
    queue[queued++ % QUEUE_BYTES] = byte;
    USART.CTRLA = USART_RXCINTLVL_LO_gc | USART_DREINTLVL_LO_gc;
    sei();
}

void uart_drain(void)
{
    cli();
    while (queued != sent)
        board_sleep();
    sei();
}

ISR(USART_VECTOR(BOARD_USART, RXC))
{
    bool lost = USART.STATUS & USART_BUFOVF_bm;
    inbox_put(USART.DATA, lost);
}

ISR(USART_VECTOR(BOARD_USART, DRE))
{
    if (sent != queued)
        USART.DATA = READ_WITHIN(queue, sent++ % QUEUE_BYTES);
    if (sent == queued)
        USART.CTRLA = USART_RXCINTLVL_LO_gc;
}
