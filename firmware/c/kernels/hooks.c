/* Calls that exist to be replaced or watched. */
#include <stddef.h>

#include "kernels/secrets.h"

void mqavr_keep_alive(void);

__attribute__((weak)) void mqavr_keep_alive(void) {}

__attribute__((noinline)) void mqavr_declassify(void *data, size_t length)
{
    __asm__ volatile("" : : "r"(data), "r"(length) : "memory");
}
