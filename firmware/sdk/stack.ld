
/* The stack is what the static data leave of the RAM, unless they lie above it, in external RAM.
 * A call that cannot fit there would overwrite them. The frames of your own functions and
 * handlers are not counted. */
mqavr_stack_top = 0x800000 + ((DEFINED(__stack) ? __stack : @RAM_END@) & 0xFFFF);
mqavr_static_limit = ABSOLUTE(__data_start) > mqavr_stack_top ? 0xFFFFFF : mqavr_stack_top + 1;
