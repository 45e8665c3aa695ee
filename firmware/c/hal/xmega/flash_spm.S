; void flash_spm(uint32_t address, uint16_t word, uint8_t command)
;
; Runs one SPM command and waits for its end. It lies in the boot section, the only place where SPM
; works, and masks interrupts, because their vectors cannot be read while a page is written.
;
; In:       r24:r22 byte address, r21:r20 word for the page buffer, r18 NVM command
; Clobbers: r0, r18, r19, Z; RAMPZ is 0 on return
; Stack:    the return address
; Cycles:   about 25, and up to 12 ms for a page

#include <avr/io.h>

#include "hal/flash.h"

#define address r22
#define address_top r24
#define word r20
#define scratch r18
#define saved_sreg r19

#define CCP_SPM 0x9D

        .section .boot, "ax", @progbits

        .global flash_writer_mark
flash_writer_mark:
        .long   FLASH_WRITER_MARK

        .global flash_spm
        .type   flash_spm, @function
flash_spm:
        in      saved_sreg, _SFR_IO_ADDR(SREG)
        cli
        out     _SFR_IO_ADDR(RAMPZ), address_top
        movw    ZL, address
        movw    r0, word
        sts     NVM_CMD, scratch
        ldi     scratch, CCP_SPM
        out     _SFR_IO_ADDR(CCP), scratch
        spm
1:      lds     scratch, NVM_STATUS
        sbrc    scratch, NVM_NVMBUSY_bp
        rjmp    1b
        clr     r1
        sts     NVM_CMD, r1
        out     _SFR_IO_ADDR(RAMPZ), r1
        out     _SFR_IO_ADDR(SREG), saved_sreg
        ret
        .size   flash_spm, . - flash_spm
