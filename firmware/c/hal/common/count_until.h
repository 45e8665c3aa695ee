/* Times a flag by polling it, for chips whose slow oscillator cannot make a timer capture. */
#ifndef HAL_COMMON_COUNT_UNTIL_H
#define HAL_COMMON_COUNT_UNTIL_H

#include <stdint.h>

/* The rounds until `bit` of the register `flags` is set, or 0 after 65,536 of them. A round takes
 * 6 cycles and an LDS. */
#define COUNT_UNTIL(flags, bit)                                    \
    __extension__({                                                \
        uint16_t rounds_ = 0;                                      \
        __asm__ volatile("1: adiw %0, 1\n\t"                       \
                         "breq 2f\n\t"                             \
                         "lds __tmp_reg__, %1\n\t"                 \
                         "sbrs __tmp_reg__, %2\n\t"                \
                         "rjmp 1b\n"                               \
                         "2:"                                      \
                         : "+w"(rounds_)                           \
                         : "n"(_SFR_MEM_ADDR(flags)), "n"(bit));   \
        rounds_;                                                   \
    })

#endif
