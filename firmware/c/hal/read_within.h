/* Reading a byte that is about to be sent, so that no single fault fetches it from other memory. */
#ifndef HAL_READ_WITHIN_H
#define HAL_READ_WITHIN_H

#include <stdint.h>

/* Byte `index` of the static object `buffer`, or 0 past its end.
 *
 * If a fault has spoilt the index, the bound catches it. If one strikes here instead, it can spoil
 * only one of two pointers that are made apart; the two bytes then differ and are read again, or
 * they are both the right one. It is assembly because a compiler would merge the two. */
#ifdef __AVR__
#define READ_WITHIN(buffer, index)                                                             \
    __extension__({                                                                            \
        uint8_t byte_;                                                                         \
        __asm__ volatile("1: movw r26, %[at]\n\t"                                              \
                         "movw r30, %[at]\n\t"                                                 \
                         "ldi %[byte], hi8(%[size])\n\t"                                       \
                         "cpi r30, lo8(%[size])\n\t"                                           \
                         "cpc r31, %[byte]\n\t"                                                \
                         "ldi %[byte], 0\n\t"                                                  \
                         "brsh 2f\n\t"                                                         \
                         "subi r26, lo8(-(%[start]))\n\t"                                      \
                         "sbci r27, hi8(-(%[start]))\n\t"                                      \
                         "subi r30, lo8(-(%[start]))\n\t"                                      \
                         "sbci r31, hi8(-(%[start]))\n\t"                                      \
                         "ld %[byte], Z\n\t"                                                   \
                         "ld __tmp_reg__, X\n\t"                                               \
                         "cpse %[byte], __tmp_reg__\n\t"                                       \
                         "rjmp 1b\n"                                                           \
                         "2:"                                                                  \
                         : [byte] "=&d"(byte_)                                                 \
                         : [at] "r"((uint16_t)(index)), [size] "n"(sizeof(buffer)),            \
                           [start] "i"(&(buffer))                                              \
                         : "r26", "r27", "r30", "r31", "memory");                              \
        byte_;                                                                                 \
    })
#else
#define READ_WITHIN(buffer, index)                                                             \
    __extension__({                                                                            \
        uint16_t at_ = (index);                                                                \
        (uint8_t)(at_ < sizeof(buffer) ? ((const uint8_t *)&(buffer))[at_] : 0);               \
    })
#endif

#endif
