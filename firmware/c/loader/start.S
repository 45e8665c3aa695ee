/* Every way into and out of the loader: reset, the application's call, returns, and the start of
 * the application. */
#include "loader/routine.inc"

#include "loader/mqavr_loader.h"

#define PASTE(suffix, ending) USART##suffix##ending
#define USART_NAME(suffix, ending) PASTE(suffix, ending)
#define VECTOR_BYTES 4
#define NOWHERE 0xC000 /* above the SRAM of every XMEGA */

    .global __boot_start
    .set __boot_start, BOOT_SECTION_START

/* A program that runs off its end slides through erased flash, and may skip one instruction. */
    .section .landing_pad, "ax", @progbits
    nop
    LEAVE restart

    .section .vectors, "ax", @progbits
    .global __vectors
__vectors:
    jmp reset
    .org MQAVR_CONFIRM_ENTRY - BOOT_SECTION_START
    jmp confirm
    .org TCC0_OVF_vect_num * VECTOR_BYTES
    ldi r24, 1
    reti
    .org USART_NAME(BOARD_USART, _RXC_vect_num) * VECTOR_BYTES
    sts USART_NAME(BOARD_USART, _CTRLA), r1
    reti

/* `mqavr loader` fills this in. */
    .section .identity, "a", @progbits
    .global loader_identity, first_key_hash, device_secret
loader_identity:
first_key_hash:
    .fill HASH_BYTES, 1, 0xFF
device_secret:
    .fill 16, 1, 0xFF

/* The compiler asks for these two wherever there are variables; load_variables does their work. */
    .global __do_copy_data, __do_clear_bss
    .set __do_copy_data, 0
    .set __do_clear_bss, 0

ROUTINE reset
    clr r1
    /* r17 = 0 if the application has left its request, which must not outlive this start. */
    ldi XL, lo8(MQAVR_REQUEST_ADDRESS)
    ldi XH, hi8(MQAVR_REQUEST_ADDRESS)
    clr r17
    .irp shift, 0, 8, 16, 24
    ld r16, X
    st X+, r1
    subi r16, (MQAVR_REQUEST >> \shift) & 0xFF
    or r17, r16
    .endr

    ldi r24, OSC_RC2MEN_bm | OSC_RC32MEN_bm
    sts OSC_CTRL, r24
1:  wdr
    lds r24, OSC_STATUS
    sbrs r24, OSC_RC32MRDY_bp
    rjmp 1b
    ldi r25, CCP_IOREG
    ldi r24, 1 /* the 32 MHz oscillator */
    out IO(CCP), r25
    sts CLK_CTRL, r24

    /* Twice, because both verifications would believe a table that a fault has cut short. */
    rcall load_variables
    rcall load_variables
    ldi r24, 1
    cpse r17, r1
    ldi r24, 0
    call loader_main
    LEAVE restart

load_variables:
    ldi ZL, lo8(__data_load_start)
    ldi ZH, hi8(__data_load_start)
    ldi r24, hh8(__data_load_start)
    out IO(RAMPZ), r24
    ldi XL, lo8(__data_start)
    ldi XH, hi8(__data_start)
    ldi r24, hi8(__data_end)
    ldi r25, hi8(__bss_end)
1:  elpm r0, Z+
    st X+, r0
    cpi XL, lo8(__data_end)
    cpc XH, r24
    brlo 1b
2:  st X+, r1
    cpi XL, lo8(__bss_end)
    cpc XH, r25
    brlo 2b
    out IO(RAMPZ), r1
    LEAVE checked_return

/* Resets the chip. Twice, so that no skip leads into what follows. */
ROUTINE restart
    .rept 2
    ldi r25, CCP_IOREG
    ldi r24, RST_SWRST_bm
    out IO(CCP), r25
    sts RST_CTRL, r24
    .endr
    rjmp restart
    rjmp restart

/* Restarts unless the return address lies in the loader, which begins and ends at multiples of 256
 * words. Uses X and Z. X leaves the stack, which a copy that skips setting it would overwrite. */
.macro CHECK_RETURN_ADDRESS
    in XL, IO(SPL)
    in XH, IO(SPH)
    adiw XL, 1
    ld ZH, X+
    ld ZL, X
    ldi XH, hi8(NOWHERE)
    subi ZL, lo8(APPTABLE_SECTION_START / 512)
    sbci ZH, hi8(APPTABLE_SECTION_START / 512)
    sbiw ZL, (APPTABLE_SECTION_SIZE + BOOT_SECTION_SIZE) / 512
    brlo 1f
    jmp restart
1:
.endm

ROUTINE checked_return
    CHECK_RETURN_ADDRESS
    ret
    ret

/* A kernel's subroutine may return anything in any register. */
    .section .bss.kept_registers, "aw", @nobits
kept_registers:
    .skip 5

ROUTINE return_keeping_registers
    sts kept_registers, XL
    sts kept_registers + 1, XH
    sts kept_registers + 2, ZL
    sts kept_registers + 3, ZH
    in ZL, IO(SREG)
    sts kept_registers + 4, ZL
    CHECK_RETURN_ADDRESS
    lds ZL, kept_registers + 4
    out IO(SREG), ZL
    lds XL, kept_registers
    lds XH, kept_registers + 1
    lds ZL, kept_registers + 2
    lds ZH, kept_registers + 3
    ret
    ret

/* bool sleep_until_event(void): true for a tick of the timer, false for a byte. The only place
 * where interrupts are on, so their handlers save nothing. */
ROUTINE sleep_until_event
    ldi r24, 1 << USART_RXCINTLVL_gp
    sts USART_NAME(BOARD_USART, _CTRLA), r24
    ldi r24, 0
    sei
    sleep
    cli
    LEAVE checked_return

/* The application's call. It runs on the application's stack, and touches no variable. */
ROUTINE confirm
    in r0, IO(SREG)
    push r0
    cli
    call state_confirm
    pop r0
    out IO(SREG), r0
    ret

/* Restarts unless measured_tag is the running application's, and not the zeros that both start
 * from. */
.macro REQUIRE_MATCHING_TAG
    ldi XL, lo8(measured_tag)
    ldi XH, hi8(measured_tag)
    ldi ZL, lo8(state + RECORD_RUNNING_TAG)
    ldi ZH, hi8(state + RECORD_RUNNING_TAG)
    ldi r24, TAG_BYTES
    clr r25
1:  ld r22, X+
    ld r23, Z+
    or r25, r22
    cpse r22, r23
    rjmp 2f
    dec r24
    brne 1b
    tst r25
    brne 3f
2:  jmp restart
3:
.endm

/* void start_application(void): checks for itself, so a fault that leads here gains nothing. The
 * application finds the clock as a reset leaves it. */
ROUTINE start_application
    REQUIRE_MATCHING_TAG
    ldi r25, CCP_IOREG
    out IO(CCP), r25
    sts CLK_CTRL, r1
    ldi r24, OSC_RC2MEN_bm
    sts OSC_CTRL, r24
    ldi r24, lo8(RAMEND)
    out IO(SPL), r24
    ldi r24, hi8(RAMEND)
    out IO(SPH), r24
    REQUIRE_MATCHING_TAG
    jmp 0
