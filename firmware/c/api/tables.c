#include "schemes/scheme.h"

#if MQAVR_HARDENED && defined MQAVR_NO_SRAM_TABLES

uint8_t mqavr_table_damage(void)
{
    return 0;
}

#elif MQAVR_HARDENED

#include "kernels/gf.h"

uint8_t mqavr_table_damage(void)
{
    uint8_t damage = mqavr_gf_exp[0] | (mqavr_gf_exp[256] ^ 3), value = 1;

    for (const uint8_t *entry = mqavr_gf_exp + 1; entry < mqavr_gf_exp + 256; entry++) {
        value ^= (uint8_t)(value << 1) ^ (value & 0x80 ? 0x1B : 0);
        damage |= (entry[0] ^ value) | (entry[255] ^ value);
    }
    for (const uint8_t *entry = SCRATCH_ZEROS; entry < SCRATCH_ZEROS + SCRATCH_BYTES; entry++)
        damage |= *entry;
    return damage | (mqavr_gf_exp[511] ^ 3);
}

#endif
