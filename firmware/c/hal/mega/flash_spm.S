; void flash_spm(uint32_t address, uint16_t word, uint8_t command)
;
; Runs one SPM command and waits for its end. It lies in the boot section, the only place where SPM
; works, and masks interrupts, because their vectors cannot be read while a page is written.
;
; In:       r24:r22 byte address, r21:r20 word for the page buffer, r18 value for SPMCSR
; Clobbers: r0, r18, r19, Z; RAMPZ is 0 on return
; Stack:    the return address
; Cycles:   about 25, and up to 4.5 ms for a page

#include <avr/io.h>

#include "../../../asm/arch.inc"

#define address r22
#define address_top r24
#define word r20
#define command r18
#define saved_sreg r19

        .section .boot, "ax", @progbits

; The landing pad, as in xmega/flash_spm.S.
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
1:      out     _SFR_IO_ADDR(SPMCSR), command
        spm
2:      in      r0, _SFR_IO_ADDR(SPMCSR)
        sbrc    r0, SPMEN
        rjmp    2b
        ldi     command, 1 << SPMEN | 1 << RWWSRE
        sbrc    r0, RWWSB               ; after an erase or a write, reading must be turned on again
        rjmp    1b
        clr     r1
        CLEAR_FLASH_BANK
        out     _SFR_IO_ADDR(SREG), saved_sreg
        ret
        .size   flash_spm, . - flash_spm

start_application:
        jmp     0
