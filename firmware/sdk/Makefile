# Builds firmware.elf and firmware.hex with mqavr for @SET@, from the C and assembly files in the
# current folder. Run it there, or set SOURCES in a Makefile of your own and include this one.
# `make -B CC=/path/to/avr-gcc` builds everything with another compiler, the library too.
MQAVR_DIR := $(dir $(lastword $(MAKEFILE_LIST)))
MQAVR_CC ?= $(if $(filter command,$(origin CC)),$(CC),avr-gcc)

# What any other build system needs.
MQAVR_CHIP_FLAGS := @CHIP_FLAGS@
MQAVR_CFLAGS := $(MQAVR_CHIP_FLAGS) -I$(MQAVR_DIR) -ffunction-sections -fdata-sections
MQAVR_LDFLAGS := @LDFLAGS@
MQAVR_LIBS := @STARTUP@$(MQAVR_DIR)libmqavr.a $(MQAVR_DIR)mqavr.ld

SOURCES ?= $(wildcard *.c *.S)
CFLAGS ?= -std=gnu11 -Os -gdwarf-2 -Wall -Wextra

# The outputs hold any secret key that the sources hold.
firmware.hex: firmware.elf
	umask 077; avr-objcopy -O ihex -j .text -j .data $< $@

firmware.elf: $(SOURCES) $(wildcard *.h) $(MQAVR_LIBS) $(MQAVR_DIR)mqavr.h
	$(if $(SOURCES),,$(error there is nothing to build; put a C file with main() here, or set SOURCES))
	umask 077; $(MQAVR_CC) $(MQAVR_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(MQAVR_LDFLAGS) $(LDFLAGS) -pipe \
	    -o $@ $(SOURCES) $(MQAVR_LIBS) $(LDLIBS)

.PHONY: clean
clean:
	rm -f firmware.elf firmware.hex

# ---- The library, from the sources in mqavr/. They need no include path and no macro. ----

MQAVR_LIBRARY_CFLAGS ?= @CODE_FLAGS@ -gdwarf-2 -Wall -Wextra
MQAVR_SOURCES := \
    @SOURCES@
MQAVR_HEADERS := \
    @HEADERS@

# An archive knows its members by their last name alone, so the folders go into that name.
define mqavr_compile
@$(MQAVR_CC) $(MQAVR_CHIP_FLAGS) $(MQAVR_LIBRARY_CFLAGS) -c $(MQAVR_DIR)mqavr/$(1) \
    -o $@.objects/$(subst /,_,$(basename $(1))).o

endef

$(MQAVR_DIR)libmqavr.a: $(wildcard $(addprefix $(MQAVR_DIR)mqavr/,$(MQAVR_SOURCES) $(MQAVR_HEADERS)))
	@echo Compiling $@ with $(MQAVR_CC)
	@rm -rf $@.objects && mkdir $@.objects
	$(foreach source,$(MQAVR_SOURCES),$(call mqavr_compile,$(source)))
	@rm -f $@ && avr-ar rcsD $@ $@.objects/*.o && rm -r $@.objects
