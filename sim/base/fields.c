#include "base/fields.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *unread;

void begin_fields(char *line)
{
    unread = line;
}

static char *take_field(void)
{
    char *field = unread;
    unread += strcspn(unread, " ");
    if (*unread)
        *unread++ = 0;
    return field;
}

const char *take_word(void)
{
    return take_field();
}

const char *take_rest(void)
{
    return unread;
}

uint64_t take_number(void)
{
    return strtoull(take_word(), NULL, 10);
}

size_t decode_hex(char *text)
{
    size_t length = strlen(text) / 2;
    for (size_t i = 0; i < length; i++) {
        unsigned high = (uint8_t)text[2 * i], low = (uint8_t)text[2 * i + 1];
        text[i] = (char)((high % 16 + high / 64 * 9) << 4 | (low % 16 + low / 64 * 9));
    }
    return length;
}

size_t take_hex(uint8_t **bytes)
{
    char *word = take_field();
    *bytes = (uint8_t *)word;
    return decode_hex(word);
}

void reply_number(uint64_t number)
{
    printf("%" PRIu64 " ", number);
}

void reply_hex(const void *bytes, size_t length)
{
    for (const uint8_t *byte = bytes; length--; byte++) {
        putchar_unlocked("0123456789abcdef"[*byte >> 4]);
        putchar_unlocked("0123456789abcdef"[*byte & 15]);
    }
    putchar(' ');
}

void exit_if_host_is_gone(void)
{
    struct pollfd host = {.fd = STDIN_FILENO};
    if (poll(&host, 1, 0) > 0)
        exit(EXIT_SUCCESS);
}
