; void flash_spm(uint32_t address, uint16_t word, uint8_t command)
;
; Runs one SPM command; the CPU stands still until it ends. It follows the vectors, in the first 512
; bytes of flash, which the fuse BOOTSIZE makes the boot section.
;
; In:       r24:r22 byte address, r21:r20 word to write, r18 NVM command
; Clobbers: r0, r18, r19, Z; RAMPZ is 0 on return
; Stack:    the return address

#include <avr/io.h>

#define address r22
#define address_top r24
#define word r20
#define command r18
#define unlock r19

        .section .vectors, "ax", @progbits
        .global flash_spm
        .type   flash_spm, @function
        .global flash_writer_code
flash_writer_code:
flash_spm:
        ldi     unlock, 0x9D
        out     _SFR_IO_ADDR(CCP), unlock
        sts     NVMCTRL_CTRLA, command
        out     _SFR_IO_ADDR(RAMPZ), address_top
        movw    ZL, address
        movw    r0, word
        spm
1:      lds     command, NVMCTRL_STATUS
        andi    command, NVMCTRL_FBUSY_bm
        brne    1b
        clr     r1
        out     _SFR_IO_ADDR(RAMPZ), r1
        out     _SFR_IO_ADDR(CCP), unlock
        sts     NVMCTRL_CTRLA, r1
        ret
        .size   flash_spm, . - flash_spm
