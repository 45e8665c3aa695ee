/* In place of avr-libc's, whose returns would go unchecked (prelude.h). */
#include "loader/routine.inc"

ROUTINE memcpy
    movw ZL, r22
    FILL_DESTINATION ld r0, Z+
    LEAVE checked_return

ROUTINE memset
    FILL_DESTINATION mov r0, r22
    LEAVE checked_return
