/* Names the chip's family, so that an interface can include what its folder must have inline. */
#ifndef HAL_FAMILY_H
#define HAL_FAMILY_H

#ifdef __AVR__
#include <avr/io.h>
#endif

#if !defined __AVR__
#define FAMILY_NONE 1 /* the tests, on a PC */
#elif defined NVMCTRL_CTRLA
#define FAMILY_DX 1
#define CPU_HZ 24000000L
/* A board's port is pasted into a register's name, so it must not expand to Microchip's struct. */
#undef PORTA
#undef PORTB
#undef PORTC
#elif defined __AVR_XMEGA__
#define FAMILY_XMEGA 1
#define CPU_HZ 32000000L
#else
#define FAMILY_MEGA 1
#define CPU_HZ 16000000L
#endif

#define PASTE_AS_WRITTEN(first, second, third) first##second##third
#define PASTE(first, second, third) PASTE_AS_WRITTEN(first, second, third)

#endif
