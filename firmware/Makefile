# Builds mqavr for one set and one chip, with make and avr-gcc alone:
#
#     make SET=uov-ip CHIP=atxmega128a1
#
# gives libmqavr.a with include/mqavr.h, and the serial application firmware.elf and firmware.hex,
# in $(BUILD). The targets `library` and `application` build one of the two.

SET ?= uov-ip
CHIP ?= atxmega128a1
BUILD ?= build/$(SET)-$(CHIP)

# The options of docs/c-api.md, each 0 or 1.
PORTABLE ?= 0
HARDENED ?= 0
COMPACT ?= 0
VERIFY_ONLY ?= 0
BOOT_SECTION ?= 0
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

# `make CC=/path/to/avr-gcc` chooses another compiler.
CC := avr-gcc
AR := avr-ar
OBJCOPY := avr-objcopy

include config/sets/$(SET).mk
include config/chips.mk
# 0 takes AES in software, which leaves an XMEGA's unit to the program.
AES_UNIT ?= $(if $(filter xmega,$(FAMILY)),1,0)

on = $(filter 1,$($(1)))

INCLUDES := -I$(BUILD) -I. -Iinclude -Ic -Iasm
CODE_FLAGS = -std=gnu11 $(if $(call on,PORTABLE),-O2,-Os) -ffunction-sections -fdata-sections \
    -fno-common $(if $(call on,COMPACT),-mcall-prologues -mrelax)
ALL_CFLAGS = $(CHIP_FLAGS) $(CODE_FLAGS) -gdwarf-2 -pipe -Wall -Wextra \
    $(if $(call on,WERROR),-Werror) $(INCLUDES) $(CFLAGS)
# Page-aligned tables go first, where they need no padding.
ALL_LDFLAGS = -Wl,--gc-sections,--sort-section=alignment $(LDFLAGS)

.PHONY: all library header application program sources flags show clean FORCE
.DELETE_ON_ERROR:
all: library

# ---- Parameters ----

OPTIONS := PORTABLE HARDENED COMPACT VERIFY_ONLY BOOT_SECTION CHECK_BITS AES_UNIT
MACROS := $(PARAMETERS) $(CHOICES) $(foreach name,$(OPTIONS),MQAVR_$(name)=$($(name)))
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
	    '$(HASH)include "config/sign_check.h"' '$(HASH)include "config/defaults.h"' \
	    '$(HASH)include "config/tables.h"' '$(HASH)endif' > $@.new
	$(update)

$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@{ $(CC) --version; echo '$(subst ','\'',$(CC) $(ALL_CFLAGS))'; } > $@.new
	$(update)

# The preprocessor tells make what follows from the parameters, such as CAN_SIGN := 1.
FACT_FILES := config/facts.in config/fit.in $(wildcard c/schemes/$(SCHEME)/facts.in)
$(BUILD)/facts.mk: $(BUILD)/mqavr_params.h $(BUILD)/flags $(FACT_FILES) $(wildcard config/*.h) \
                   $(wildcard c/*/params.h c/*/*/params.h)
	@cat $(FACT_FILES) | $(CC) $(CHIP_FLAGS) $(INCLUDES) -imacros mqavr_params.h \
	    -E -P -x assembler-with-cpp -o $@ -

ifneq ($(MAKECMDGOALS),clean)
-include $(BUILD)/facts.mk
endif

# ---- The library ----

include config/aes.mk
include c/api/sources.mk
include c/core/sources.mk
include c/schemes/$(SCHEME)/sources.mk

FOR_USERS := asm/util/read_flash.S $(SHAKE256) c/core/hash/sha2.c asm/hash/sha2_compress.S
LISTED := $(sort $(FOR_USERS) $(EVERY_SET) $(VERIFYING) $(API_SOURCES) \
    $(if $(call on,CAN_SIGN),$(SIGNING)))
# A kernel is named by its assembly file, and a portable build takes its C twin where it has one.
twin = $(or $(wildcard c/kernels/portable/$(basename $(notdir $(1))).c),$(1))
LIBRARY_SOURCES := $(if $(call on,PORTABLE),\
    $(sort $(foreach file,$(LISTED),$(if $(filter %.S,$(file)),$(call twin,$(file)),$(file)))),$(LISTED))

# An archive knows its members by their last name alone, so the folders go into that name.
object = $(BUILD)/$(subst /,_,$(basename $(1))).o
define compile
$(call object,$(1)): $(1) $(BUILD)/facts.mk $(2)
	$$(CC) $$(ALL_CFLAGS) $$(OWN_CFLAGS) -MMD -MP -c -o $$@ $$<
endef

LIBRARY_OBJECTS := $(foreach file,$(LIBRARY_SOURCES) $(EXTRA_SOURCES),$(call object,$(file)))
$(foreach file,$(LIBRARY_SOURCES) $(EXTRA_SOURCES),$(eval $(call compile,$(file))))

library: header $(BUILD)/libmqavr.a
$(BUILD)/libmqavr.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	$(AR) rcsD $@ $^

# The header for users: the API, with plain numbers and arrays in place of the library's own files.
header: $(BUILD)/include/mqavr.h
$(BUILD)/include/mqavr.h: include/mqavr.h $(BUILD)/constants.h sdk/opaque.h
	@mkdir -p $(@D)
	sed -e '/"public.constants.h"/r $(BUILD)/constants.h' -e '/"public.state.h"/r sdk/opaque.h' \
	    -e '/include "public/d' $< > $@

$(BUILD)/constants.h: sdk/constants.c $(BUILD)/facts.mk
	$(CC) $(ALL_CFLAGS) -fno-lto -MMD -MP -MT $@ -S -o $(BUILD)/constants.s $<
	sed -n 's/^[[:space:]]*@//p' $(BUILD)/constants.s > $@

# ---- The serial application ----

include c/app/sources.mk
include c/hal/hal.mk

APP_SOURCES := $(sort $(APP_OWN_SOURCES) $(HAL_SOURCES))
APP_OBJECTS := $(foreach file,$(APP_SOURCES),$(call object,$(file)))
APP_CFLAGS := -mrelax -mcall-prologues -fno-tree-switch-conversion $(HAL_CFLAGS) $(APP_FLAGS)
$(APP_OBJECTS): OWN_CFLAGS = $(APP_CFLAGS)
$(foreach file,$(APP_SOURCES),$(eval $(call compile,$(file),$(BUILD)/app_flags)))

$(BUILD)/app_flags: FORCE
	@mkdir -p $(@D)
	@echo '$(subst ','\'',$(APP_CFLAGS))' > $@.new
	$(update)

ifdef LIBRARY_ALONE
application:
	$(error the serial application does not fit the RAM of the $(CHIP); make `library` alone)
else
all application: $(BUILD)/firmware.hex
endif

$(BUILD)/firmware.elf: $(APP_OBJECTS) $(BUILD)/libmqavr.a linker/key_region.ld
	$(CC) $(ALL_CFLAGS) $(APP_CFLAGS) $(ALL_LDFLAGS) $(HAL_LDFLAGS) -o $@ $^

%.hex: %.elf
	$(OBJCOPY) -O ihex -R .eeprom -R .fuse $< $@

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

# Prints the variables in NAMES, one a line.
show:
	@printf '%s\n' $(foreach name,$(NAMES),'$(subst ','\'',$($(name)))')

clean:
	rm -rf build

-include $(wildcard $(BUILD)/*.d)
