/* The NVM controller has no buffers: a command stays selected, and each store carries it out. */
#ifndef HAL_DX_NVM_H
#define HAL_DX_NVM_H

#include "hal/family.h"

static inline void nvm_select(uint8_t command)
{
    __asm__ volatile("out %i0, %1\n\tsts %2, %3"
                     :
                     : "n"(&CCP), "r"((uint8_t)CCP_SPM_gc), "n"(&NVMCTRL_CTRLA), "r"(command)
                     : "memory");
}

static inline void nvm_finish(void)
{
    while (NVMCTRL_STATUS & (NVMCTRL_FBUSY_bm | NVMCTRL_EEBUSY_bm)) {
    }
    nvm_select(NVMCTRL_CMD_NONE_gc);
}

#endif
