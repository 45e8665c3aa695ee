# The loader for signed updates (docs/updates.md), as $(BUILD)/loader.elf:
#
#     make loader SET=mayo-2 CHIP=atxmega128a1 COMPACT=1 VERIFY_ONLY=1 FOR_APPLICATION=1 STAGING=0
#
# It takes no image until `mqavr loader` has filled in loader_identity. port.h describes a port.

STAGING := 0
LOADER_PORT := $(or $(FAMILY),$(if $(filter atxmega%,$(CHIP)),xmega),$(if $(filter atmega328p,$(CHIP)),mega))

ifneq ($(wildcard c/loader/$(LOADER_PORT)/port.mk),)
ifndef FAMILY
FAMILY := $(LOADER_PORT)
include config/board.mk
FAMILY :=
endif
include c/loader/$(LOADER_PORT)/port.mk

# The first are all that an ordinary start runs.
LOADER_BOOT := $(addprefix c/loader/,$(PORT_SOURCES) start.S read.S copy.S bytes.c main.c state.c slots.c)
LOADER_REST := $(addprefix c/loader/,image.c receive.c serve.c line.c secret.c \
    $(if $(call on,STAGING),download.c,no_download.c) verify_$(SCHEME).c)

# The loader may lie across a 128 KB boundary, so no value of EIND suits all of it: it has no
# indirect jump, which rules out jump tables and shared prologues. The loop of memcmp must not
# become a call of itself, and a function must end in a RET, which prelude.h guards. The
# next four options save flash.
LOADER_CFLAGS = $(filter-out -mcall-prologues -mrelax,$(ALL_CFLAGS)) -fno-jump-tables \
    -fno-tree-loop-distribute-patterns -fno-optimize-sibling-calls \
    -mstrict-X -fno-gcse -fno-move-loop-invariants -fno-tree-loop-optimize -Ic/loader/$(LOADER_PORT) \
    -include c/loader/prelude.h -DLOADER_STAGING=$(STAGING) \
    -DLOADER_KEY_IN_FLASH=$(if $(filter nist_uov,$(SCHEME)),0,1) $(BOARD_FLAGS)

$(BUILD)/loader/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(subst ','\'',$(LOADER_CFLAGS))' > $@.new
	$(update)

loader_object = $(BUILD)/loader/$(2)$(subst .,_,$(subst /,_,$(1))).o
define compile_for_loader
$(call loader_object,$(1),$(2)): $(1) $(CONFIGURATION) $(BUILD)/loader/flags
	$$(CC) $$(LOADER_CFLAGS) $(if $(filter c/loader/%.S,$(1)),-DLOADER_PLAIN_ASSEMBLY) -MMD -MP -c -o $$@ $$<
endef
$(foreach file,$(LOADER_BOOT),$(eval $(call compile_for_loader,$(file),boot_)))
$(foreach file,$(LOADER_REST) $(LIBRARY_SOURCES),$(eval $(call compile_for_loader,$(file))))

$(BUILD)/loader/library.a: $(foreach file,$(LIBRARY_SOURCES),$(call loader_object,$(file)))
	@rm -f $@
	$(AR) rcsD $@ $^

LOADER_LINK = $(CC) $(CHIP_FLAGS) -nostartfiles -Wl,--gc-sections \
    -Wl,--defsym=memcpy_from_table=memcpy -o $@ $(filter %.o %.a,$^)

.PHONY: loader
loader: $(BUILD)/loader.elf
$(BUILD)/loader.elf: $(foreach file,$(LOADER_BOOT),$(call loader_object,$(file),boot_)) \
                     $(foreach file,$(LOADER_REST),$(call loader_object,$(file))) \
                     $(BUILD)/loader/library.a $(wildcard c/loader/*.ld c/loader/$(LOADER_PORT)/*.ld)
	$(PORT_LINK)

-include $(wildcard $(BUILD)/loader/*.d)
endif
