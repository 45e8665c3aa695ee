VERIFYING := $(addprefix c/schemes/nist_uov/,field.c message.c verify.c drawn_rows.c sorted_rows.c) \
    asm/aes_unit/aes_ctr_sort_publicinputs.S asm/gf/gf_add_scaled.S asm/gf/gf_span_table.S \
    $(SHAKE256) $(AES_CTR) $(DENSE_MAP)
SIGNING := $(addprefix c/schemes/nist_uov/,sign.c system.c cache.c derive.c keypair.c) $(AES_CTR_PAIR) \
    asm/aes_unit/aes_ctr_spread.S $(addprefix asm/gf/,gf_to_codes.S gf_multiply_codes.S \
    gf_take_column.S gf_zero_free_table.S gf_madd_flash_tables.S) $(FLASH_PRODUCTS) \
    $(SRAM_PRODUCTS) $(SOLVER)
ifdef CHECKS_SIGNATURES
SIGNING += c/schemes/nist_uov/check.c $(CHECK_KEY)
endif
