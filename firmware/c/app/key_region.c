/* Tells the linker where the keys begin, for the check in linker/key_region.ld. */
#include "config/flash_map.h"

#ifdef __AVR__
static __attribute__((used)) void publish_key_region(void)
{
    __asm__(".global key_region_start\n.set key_region_start, %0" : : "n"(KEY_REGION_START));
}
#endif
