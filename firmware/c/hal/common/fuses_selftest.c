#include "hal/family.h"
#include "hal/selftest.h"

#if defined FAMILY_XMEGA

uint8_t chip_revision(void)
{
    return MCU.REVID;
}

uint8_t brown_out_fuse(void)
{
#ifdef __AVR_ATxmega128A1__
    NVM.ADDR0 = 2;
#else
    NVM.ADDR0 = 5;
#endif
    NVM.ADDR1 = 0;
    NVM.ADDR2 = 0;
    NVM.CMD = NVM_CMD_READ_FUSES_gc;
    _PROTECTED_WRITE(NVM.CTRLA, NVM_CMDEX_bm);
    NVM.CMD = NVM_CMD_NO_OPERATION_gc;
    return NVM.DATA0;
}

#else

/* Only the XMEGAs have errata that matter here. */
uint8_t chip_revision(void)
{
    return 0xFF;
}

#ifdef FAMILY_DX
uint8_t brown_out_fuse(void)
{
    return FUSE_BODCFG;
}
#else
#include <avr/boot.h>

uint8_t brown_out_fuse(void)
{
    return boot_lock_fuse_bits_get(GET_EXTENDED_FUSE_BITS);
}
#endif

#endif
