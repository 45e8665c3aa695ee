#include "base/line.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

#define READ_BYTES 65536
#define MOST_QUEUED_INPUT (1 << 20)
#define MOST_QUEUED_OUTPUT 4096

/* The kernel hands over a long write in pieces of at least this size, with pauses between. */
#define PIECE_BYTES 2048
#define PIECE_WAIT_MS 20

/* A receiver samples the middle of each of ten bits, so it bears about this much. */
#define RATE_TOLERANCE 0.04

typedef struct {
    uint8_t *bytes;
    size_t head, tail, capacity;
} Queue;

static Queue input, output;
static int master = -1, slave = -1;
static size_t last_read;
static uint32_t bridge_baud, fixed_host_baud;

static size_t length_of(const Queue *queue)
{
    return queue->tail - queue->head;
}

static uint8_t *make_room(Queue *queue, size_t length)
{
    if (queue->tail + length > queue->capacity) {
        size_t kept = length_of(queue);
        if (kept)
            memmove(queue->bytes, queue->bytes + queue->head, kept);
        *queue = (Queue){.bytes = queue->bytes, .tail = kept, .capacity = 2 * (kept + length) + READ_BYTES};
        uint8_t *grown = realloc(queue->bytes, queue->capacity);
        if (!grown)
            abort();
        queue->bytes = grown;
    }
    return queue->bytes + queue->tail;
}

int line_take(void)
{
    return length_of(&input) ? input.bytes[input.head++] : -1;
}

void line_put(uint8_t byte)
{
    *make_room(&output, 1) = byte;
    output.tail++;
}

/* 0 for a rate that has no name in termios.h. */
static uint32_t terminal_baud(void)
{
#define RATE(baud) {B##baud, baud}
    static const struct {
        speed_t code;
        uint32_t baud;
    } rates[] = {
        RATE(600), RATE(1200), RATE(2400), RATE(4800), RATE(9600), RATE(19200), RATE(38400),
#ifdef B230400
        RATE(57600), RATE(115200), RATE(230400),
#endif
#ifdef B2000000
        RATE(460800), RATE(500000), RATE(576000), RATE(921600), RATE(1000000), RATE(1152000),
        RATE(1500000), RATE(2000000),
#endif
    };
    struct termios settings;
    if (slave < 0 || tcgetattr(slave, &settings))
        return 0;
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        if (rates[i].code == cfgetospeed(&settings))
            return rates[i].baud;
    return 0;
}

uint16_t line_pass(uint8_t byte, double baud)
{
    if (!bridge_baud)
        return byte;
    uint32_t host_baud = fixed_host_baud ? fixed_host_baud : terminal_baud();
    bool too_fast = host_baud > bridge_baud || baud > bridge_baud * (1 + RATE_TOLERANCE);
    bool differs = host_baud && (baud > host_baud * (1 + RATE_TOLERANCE) || baud < host_baud * (1 - RATE_TOLERANCE));
    return too_fast || differs ? LINE_GARBLED | (uint8_t)(29 * byte + 0x9D) : byte; /* the lowest bit always flips */
}

void line_set_bridge(uint32_t most_baud, uint32_t host_baud)
{
    bridge_baud = most_baud;
    fixed_host_baud = host_baud;
}

void line_top_up(void)
{
    if (length_of(&input) || master < 0)
        return;
    if (last_read >= PIECE_BYTES) {
        fd_set readable;
        FD_ZERO(&readable);
        FD_SET(master, &readable);
        select(master + 1, &readable, NULL, NULL, &(struct timeval){.tv_usec = 1000 * PIECE_WAIT_MS});
    }
    last_read = 0;
    line_read_terminal();
}

void line_send(const uint8_t *bytes, size_t length)
{
    if (length)
        memcpy(make_room(&input, length), bytes, length);
    input.tail += length;
}

size_t line_collect(const uint8_t **bytes)
{
    size_t length = length_of(&output);
    *bytes = length ? output.bytes + output.head : NULL;
    output.head = output.tail = 0;
    return length;
}

bool line_has_output(void)
{
    return length_of(&output);
}

void line_discard_input(void)
{
    input.head = input.tail = 0;
}

size_t line_peek_input(const uint8_t **bytes)
{
    *bytes = length_of(&input) ? input.bytes + input.head : NULL;
    return length_of(&input);
}

const char *line_open(void)
{
    if (master >= 0)
        return ptsname(master);
    master = posix_openpt(O_RDWR | O_NOCTTY);
    /* Holding the client's end open keeps the terminal alive while clients come and go. */
    if (master >= 0 && !grantpt(master) && !unlockpt(master))
        slave = open(ptsname(master), O_RDWR | O_NOCTTY);
    struct termios settings;
    if (slave < 0 || tcgetattr(slave, &settings) || fcntl(master, F_SETFL, O_NONBLOCK)) {
        line_hang_up();
        return NULL;
    }
    settings.c_iflag = settings.c_oflag = settings.c_lflag = 0; /* raw bytes, and no echo */
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSIZE | PARENB)) | CS8;
    settings.c_cc[VMIN] = 1;
    settings.c_cc[VTIME] = 0;
    tcsetattr(slave, TCSANOW, &settings);
    return ptsname(master);
}

void line_hang_up(void)
{
    if (slave >= 0)
        close(slave);
    if (master >= 0)
        close(master);
    master = slave = -1;
}

int line_descriptor(void)
{
    return master;
}

bool line_has_room(void)
{
    return length_of(&input) < MOST_QUEUED_INPUT;
}

bool line_read_terminal(void)
{
    ssize_t length = read(master, make_room(&input, READ_BYTES), READ_BYTES);
    if (length <= 0)
        return false;
    input.tail += (size_t)length;
    last_read = (size_t)length;
    return true;
}

void line_write_terminal(void)
{
    if (master < 0 || !length_of(&output))
        return;
    ssize_t length = write(master, output.bytes + output.head, length_of(&output));
    if (length > 0)
        output.head += (size_t)length;
}

bool line_is_congested(void)
{
    return length_of(&output) > MOST_QUEUED_OUTPUT;
}
