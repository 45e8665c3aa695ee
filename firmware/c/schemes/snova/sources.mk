SNOVA = $(patsubst %,c/schemes/snova/%.c,$(1))
SNOVA_KERNEL = $(patsubst %,asm/snova/snova_%.S,$(1))
snova_number = $(patsubst SNOVA_$(1)=%,%,$(filter SNOVA_$(1)=%,$(PARAMETERS)))
SNOVA_TERMS := terms/m$(call snova_number,M)_o$(call snova_number,O)_r$(call snova_number,R)

# The message is hashed as MAYO's is: alone, with the salt kept for later.
VERIFYING := $(call SNOVA,verify evaluate $(SNOVA_TERMS)) c/schemes/mayo/message.c $(SHAKE256) \
    $(call SNOVA_KERNEL,spread codes dot fold transpose mix) asm/gf16/gf16_products.S
ifneq ($(SNOVA_BARE_KEY),1)
VERIFYING += $(call SNOVA,prepared) $(call SNOVA_KERNEL,pages pass merge_apart)
else ifeq ($(MQAVR_AES_UNIT),1)
VERIFYING += $(call SNOVA,bare) $(call SNOVA_KERNEL,draw)
else
VERIFYING += $(call SNOVA,bare draw_software) $(call SNOVA_KERNEL,draw_rows) $(AES_SOFT_STREAM)
endif

# Without the RAM for the codes of the whole signature. The twin is slower, and much shorter.
ifeq ($(SNOVA_BARE_KEY)$(SNOVA_CODE_BLOCKS),14)
VERIFYING += $(if $(filter 2,$(MQAVR_SMALL_CODE)),\
    c/kernels/portable/snova_dot_four.c,$(call SNOVA_KERNEL,dot_four))
endif

include c/schemes/snova/signer.mk
