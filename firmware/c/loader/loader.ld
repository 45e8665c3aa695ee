/* The loader's own code goes into the boot section, where alone SPM works and the device's secret
 * can be read; the library goes into the table section below it. start.S defines __boot_start. */
__table_start = __boot_start - 8K;

SECTIONS
{
    .table __table_start : {
        KEEP(*(.landing_pad))
        *.a:mqavr_*(.text .text.* .lowtext .lowtext.*)
        *verify_*.o(.text .text.*)
        . = ALIGN(2);
    }

    .data 0x802000 : AT(ADDR(.table) + SIZEOF(.table)) {
        __data_start = .;
        *(SORT_BY_ALIGNMENT(.data*) SORT_BY_ALIGNMENT(.rodata*) SORT_BY_ALIGNMENT(.progmem*))
        . = ALIGN(2);
        __data_end = .;
    }
    __data_load_start = LOADADDR(.data);

    .bss (NOLOAD) : AT(ADDR(.bss)) {
        *(SORT_BY_ALIGNMENT(.bss*) COMMON)
        __bss_end = .;
        __heap_start = .;
    }

    .text __boot_start : AT(__boot_start) {
        KEEP(*(.vectors))
        *(.text .text.* .trampolines*)
        . = ALIGN(2);
        KEEP(*(.identity))
    }

    /DISCARD/ : { *(.init*) }
}

ASSERT(__data_load_start + SIZEOF(.data) <= __boot_start, "the loader exceeds the table section")
ASSERT(SIZEOF(.text) <= 8K, "the loader exceeds the boot section")
