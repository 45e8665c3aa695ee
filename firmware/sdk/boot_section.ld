/* Adds to the default linker script: name it among the inputs, after the library, without -T. */
ASSERT(__vectors == @BOOT_START@, "link with --section-start=.text=@BOOT_START@")
ASSERT(__data_load_end <= @BOOT_END@, "the program exceeds the @BOOT_KB@ KB boot section")
