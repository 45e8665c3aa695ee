# The compiler's options for CHIP, and its FAMILY, which names its folder in c/hal.
FAMILY := $(if $(filter atxmega%,$(CHIP)),xmega,$(if $(filter atmega%,$(CHIP)),mega,dx))
ifeq ($(filter atxmega% atmega% avr128da48 avr128db48,$(CHIP)),)
$(error CHIP=$(CHIP) is unknown; name an atxmega, an atmega, avr128da48 or avr128db48, in lower case)
endif
CHIP_FLAGS := -mmcu=$(CHIP)
# What a program needs besides its own sources, where avr-libc has no start-up code for the chip.
CHIP_STARTUP :=

# avr-gcc 5.4 knows the AVR128DA's instructions, as avrxmega4, but not the chip. dx/ has the rest.
ifeq ($(FAMILY),dx)
CHIP_SPECS := $(wildcard $(shell $(CC) -print-file-name=device-specs/specs-$(CHIP)))
ifeq ($(CHIP_SPECS),)
CHIP_FLAGS := -mmcu=avrxmega4 -D__AVR_DEV_LIB_NAME__=128dx \
    -D__AVR_$(subst avr128da,AVR128DA,$(subst avr128db,AVR128DB,$(CHIP)))__ \
    -I$(FIRMWARE_DIR)dx -nostartfiles -Wl,-Tdata=0x804000,--defsym=__stack=0x7FFF
CHIP_STARTUP := $(FIRMWARE_DIR)dx/startup.S
else ifneq ($(shell grep -l rodata-in-ram $(CHIP_SPECS)),)
# avr-gcc 14 would put constants into the last 32 KB of flash, where the keys lie.
CHIP_FLAGS += -mrodata-in-ram
endif
endif
