/* Adds to the default linker script: name it among the inputs, after the library, without -T. */
ASSERT(__ctors_start <= 0x10000,
       "mqavr reads its tables from the lower 64 KB; move large PROGMEM data to a .text section")
