# Builds mqavr for one set and one chip, with make and avr-gcc alone:
#
#     make SET=uov-ip CHIP=atxmega128a1
#
# gives libmqavr.a, mqavr_params.h and the serial application firmware.elf and firmware.hex in
# $(BUILD). The targets `library` and `application` build one of the two.

SET ?= uov-ip
CHIP ?= atxmega128a1
BUILD ?= build/$(SET)-$(CHIP)

# The options of docs/c-api.md, each 0 or 1.
PORTABLE ?= 0
HARDENED ?= 0
COMPACT ?= 0
VERIFY_ONLY ?= 0
# Verify with a private check key of this many bits; 0 verifies with the public key.
CHECK_BITS ?= 0
# 1 turns warnings into errors.
WERROR ?= 0
# More macros for mqavr_params.h, as NAME=VALUE. They replace the defaults of the params.h files.
CHOICES ?=

ifeq ($(wildcard config/sets/$(SET).mk),)
$(error config/sets has no $(SET); choose from $(basename $(notdir $(wildcard config/sets/*.mk))), \
    or let `mqavr sdk` or `mqavr flash` build it)
endif
include config/sets/$(SET).mk
include config/chips.mk
# 0 takes AES in software, which leaves an XMEGA's unit to the program.
AES_UNIT ?= $(if $(filter xmega,$(FAMILY)),1,0)

CC := avr-gcc
AR := avr-ar
OBJCOPY := avr-objcopy
on = $(filter 1,$($(1)))

INCLUDES := -I$(BUILD) -I. -Iinclude -Ic -Iasm
ALL_CFLAGS = $(CHIP_FLAGS) -std=gnu11 $(if $(call on,PORTABLE),-O2,-Os) -gdwarf-2 -pipe \
    -Wall -Wextra $(if $(call on,WERROR),-Werror) -ffunction-sections -fdata-sections -fno-common \
    $(if $(call on,COMPACT),-mcall-prologues -mrelax) $(INCLUDES) $(CFLAGS)
# Page-aligned tables go first, where they need no padding.
ALL_LDFLAGS = -Wl,--gc-sections,--sort-section=alignment $(LDFLAGS)

.PHONY: all library application program sources flags clean FORCE
.DELETE_ON_ERROR:
all: library application

# ---- Parameters ----

MACROS := $(PARAMETERS) $(CHOICES) \
    $(foreach name,PORTABLE HARDENED COMPACT VERIFY_ONLY CHECK_BITS AES_UNIT,MQAVR_$(name)=$($(name)))
HASH := \#

# Replaces a file only if its text has changed, so that nothing is rebuilt in vain.
define update
@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
endef

$(BUILD)/mqavr_params.h: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' '$(HASH)ifndef MQAVR_PARAMS_H' '$(HASH)define MQAVR_PARAMS_H' \
	    '$(HASH)define MQAVR_SET_NAME "$(SET)"' \
	    '$(HASH)define MQAVR_SCHEME_HEADER "schemes/$(SCHEME)/types.h"' \
	    $(foreach macro,$(MACROS),'$(HASH)define $(subst =, ,$(macro))') \
	    '$(HASH)include "config/chip.h"' '$(HASH)include "schemes/$(SCHEME)/params.h"' \
	    '$(HASH)include "config/defaults.h"' '$(HASH)endif' > $@.new
	$(update)

$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(CC) $(subst ','\'',$(ALL_CFLAGS))' > $@.new
	$(update)

# The preprocessor tells make what follows from the parameters, such as CAN_SIGN := 1.
FACT_FILES := config/facts.in $(wildcard c/schemes/$(SCHEME)/facts.in)
$(BUILD)/facts.mk: $(BUILD)/mqavr_params.h $(BUILD)/flags $(FACT_FILES) $(wildcard config/*.h) \
                   $(wildcard c/*/params.h c/*/*/params.h)
	@cat $(FACT_FILES) | $(CC) $(CHIP_FLAGS) $(INCLUDES) -imacros mqavr_params.h \
	    -E -P -x assembler-with-cpp -o $@ -

ifneq ($(MAKECMDGOALS),clean)
-include $(BUILD)/facts.mk
endif

# ---- The library ----

include config/aes.mk
include c/core/sources.mk
include c/schemes/$(SCHEME)/sources.mk

# A kernel is named by its assembly file, and a portable build takes its C twin where it has one.
twin = $(or $(wildcard c/kernels/portable/$(basename $(notdir $(1))).c),$(1))
LISTED := $(sort $(EVERY_SET) $(VERIFYING) $(if $(call on,CAN_SIGN),$(SIGNING)) $(wildcard c/api/*.c))
LIBRARY_SOURCES := $(if $(call on,PORTABLE),\
    $(sort $(foreach file,$(LISTED),$(if $(filter %.S,$(file)),$(call twin,$(file)),$(file)))),$(LISTED))

# An archive knows its members by their last name alone, so the folders go into that name.
object = $(BUILD)/$(subst /,_,$(basename $(1))).o
define compile
$(call object,$(1)): $(1) $(BUILD)/facts.mk $(2)
	$$(CC) $$(ALL_CFLAGS) $$(OWN_CFLAGS) -MMD -c -o $$@ $$<
endef

LIBRARY_OBJECTS := $(foreach file,$(LIBRARY_SOURCES) $(EXTRA_SOURCES),$(call object,$(file)))
$(foreach file,$(LIBRARY_SOURCES) $(EXTRA_SOURCES),$(eval $(call compile,$(file))))

library: $(BUILD)/libmqavr.a
$(BUILD)/libmqavr.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	$(AR) rcsD $@ $^

# ---- The serial application ----

include c/hal/hal.mk

APP_SOURCES := $(sort $(wildcard c/app/*.c) $(HAL_SOURCES))
APP_OBJECTS := $(foreach file,$(APP_SOURCES),$(call object,$(file)))
APP_CFLAGS := -mrelax -mcall-prologues -fno-tree-switch-conversion $(HAL_CFLAGS) $(APP_FLAGS)
$(APP_OBJECTS): OWN_CFLAGS = $(APP_CFLAGS)
$(foreach file,$(APP_SOURCES),$(eval $(call compile,$(file),$(BUILD)/app_flags)))

$(BUILD)/app_flags: FORCE
	@mkdir -p $(@D)
	@echo '$(subst ','\'',$(APP_CFLAGS))' > $@.new
	$(update)

application: $(BUILD)/firmware.hex
$(BUILD)/firmware.elf: $(APP_OBJECTS) $(BUILD)/libmqavr.a linker/key_region.ld
	$(CC) $(ALL_CFLAGS) $(APP_CFLAGS) $(ALL_LDFLAGS) $(HAL_LDFLAGS) -o $@ $^

%.hex: %.elf
	$(OBJCOPY) -O ihex -R .eeprom $< $@

# ---- The loader for signed updates ----

-include c/loader/loader.mk

# ---- For other programs and build systems ----

# Links the files in PROGRAM, one of which has main(), with the library.
program: $(BUILD)/libmqavr.a
	$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $(BUILD)/program.elf $(PROGRAM) $(CHIP_STARTUP) $^

sources:
	@printf '%s\n' $(LIBRARY_SOURCES)

flags:
	@printf '%s\n' $(ALL_CFLAGS)

clean:
	rm -rf build

-include $(wildcard $(BUILD)/*.d)
