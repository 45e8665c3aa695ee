GF16_KERNEL = $(patsubst %,asm/gf16/gf16_%.S,$(1))
MAYO = $(patsubst %,c/schemes/mayo/%.c,$(1))

ifeq ($(AES_UNIT),1)
MAYO_STREAM := c/core/gf16_draw.c $(call GF16_KERNEL,draw_start draw_finish)
else
MAYO_STREAM := $(AES_SOFT_STREAM)
endif
MAYO_ROWS := $(call MAYO,rows form) \
    $(call GF16_KERNEL,products add_scaled add_pairs dot dot_sram load_words)

VERIFYING := $(call MAYO,message equation) $(SHAKE256) $(MAYO_STREAM) $(call GF16_KERNEL,add_shifted)
ifdef MAYO_COMPACT
VERIFYING += $(call MAYO,verify_compact) $(call GF16_KERNEL,combine_publicinputs)
else
VERIFYING += $(call MAYO,verify) $(MAYO_ROWS)
endif
SIGNING := $(call MAYO,sign system solve oil derive) $(MAYO_ROWS) $(call GF16_KERNEL,spread pivot)
