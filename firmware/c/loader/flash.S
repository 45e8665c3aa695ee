/* Flash by pages; flash.h has the contracts. Interrupts are off, and no variable is used. */
#include "loader/routine.inc"

#define NVM_LOAD_FLASH_BUFFER 0x23
#define NVM_ERASE_APP_PAGE 0x22
#define NVM_ERASE_WRITE_APP_PAGE 0x25
#define NVM_ERASE_FLASH_BUFFER 0x26

ROUTINE read_first_key_hash
    ldi ZL, lo8(first_key_hash)
    ldi ZH, hi8(first_key_hash)
    ldi r22, hh8(first_key_hash)
    out IO(RAMPZ), r22
    ldi r20, HASH_BYTES
    ldi r21, 0
    LEAVE copy_from_flash

ROUTINE read_page
    POINT_AT_PAGE r22, r23
copy_from_flash:
    movw XL, r24
1:  elpm r0, Z+
    st X+, r0
    subi r20, 1
    sbci r21, 0
    brne 1b
    out IO(RAMPZ), r1
    LEAVE checked_return

/* Leaves the address at which it stopped in r22:r21:r20, for tags.S. */
ROUTINE page_is_blank
    POINT_AT_PAGE r24, r25
    ldi r24, 0
    ldi r25, PAGE_BYTES / 16
    ldi r19, 0xFF
1:  .rept 16
    elpm r0, Z+
    and r19, r0
    .endr
    cpi r19, 0xFF
    brne 2f
    dec r25
    brne 1b
    ldi r24, 1
2:  movw r20, ZL
    in r22, IO(RAMPZ)
    out IO(RAMPZ), r1
    LEAVE checked_return

ROUTINE erase_page
    push r24
    push r25
    call page_is_blank
    pop r23
    pop r22
    cpse r24, r1
    jmp checked_return
    ldi r18, NVM_ERASE_APP_PAGE
    LEAVE change_page

/* An application may have left words in the page buffer. */
ROUTINE write_page
    ldi r18, NVM_ERASE_FLASH_BUFFER
    sts NVM_CMD, r18
    ldi r19, CCP_IOREG
    ldi r18, NVM_CMDEX_bm
    out IO(CCP), r19
    sts NVM_CTRLA, r18
    rcall wait_for_controller

    ldi r18, NVM_LOAD_FLASH_BUFFER
    sts NVM_CMD, r18
    movw XL, r24
    ldi ZL, 0
    ldi ZH, 0
1:  ld r0, X+
    ld r1, X+
    spm
    clr r1
    adiw ZL, 2
    cp ZL, r20
    cpc ZH, r21
    brlo 1b
    ldi r18, NVM_ERASE_WRITE_APP_PAGE
change_page:
    POINT_AT_PAGE r22, r23
    sts NVM_CMD, r18
    ldi r19, CCP_SPM
    out IO(CCP), r19
    spm
    out IO(RAMPZ), r1
    .global wait_for_controller
wait_for_controller:
    wdr
    lds r0, NVM_STATUS
    sbrc r0, NVM_NVMBUSY_bp
    rjmp wait_for_controller
    sts NVM_CMD, r1
    LEAVE checked_return

ROUTINE lock_flash
    lds r24, NVM_CTRLB
    ori r24, NVM_SPMLOCK_bm
    ldi r25, CCP_IOREG
    out IO(CCP), r25
    sts NVM_CTRLB, r24
    LEAVE checked_return
