# The serial application's drivers for the chip's FAMILY, and the options that they need.
HAL_SOURCES := $(wildcard c/hal/$(FAMILY)/*.[cS])
HAL_CFLAGS :=
HAL_LDFLAGS := -Wl,--section-start=.boot=0x21E00
