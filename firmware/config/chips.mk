# The compiler's options for CHIP, and its FAMILY, which names its folder in c/hal.
FAMILY := $(if $(filter atxmega%,$(CHIP)),xmega,$(if $(filter atmega%,$(CHIP)),mega,dx))
CHIP_FLAGS := -mmcu=$(CHIP)
# What a program needs besides its own sources, where avr-libc has no start-up code for the chip.
CHIP_STARTUP :=
