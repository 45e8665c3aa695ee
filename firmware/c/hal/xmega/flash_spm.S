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

#include "../../../asm/arch.inc"

#define address r22
#define address_top r24
#define word r20
#define scratch r18
#define saved_sreg r19

#define CCP_SPM 0x9D

        .section .boot, "ax", @progbits

; The landing pad. If the BOOTRST fuse is set and no bootloader is there, a reset slides through the
; erased boot section to this place. Erased flash runs as a skip, which may pass over one word.
        nop
        rjmp    start_application

        .global flash_spm
        .type   flash_spm, @function
        .global flash_writer_code
flash_writer_code:
flash_spm:
        in      saved_sreg, _SFR_IO_ADDR(SREG) ; flash_writer.h knows these two instructions
        cli
        SET_FLASH_BANK address_top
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
        CLEAR_FLASH_BANK
        out     _SFR_IO_ADDR(SREG), saved_sreg
        ret
        .size   flash_spm, . - flash_spm

start_application:
        jmp     0
