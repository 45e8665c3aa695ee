VERIFYING := $(addprefix c/schemes/nist_uov/,field.c message.c verify.c) $(SHAKE256) $(AES_CTR) \
    $(DENSE_MAP)
SIGNING := $(addprefix c/schemes/nist_uov/,sign.c system.c derive.c) $(AES_CTR_PAIR) \
    $(addprefix asm/gf/,gf_to_codes.S gf_multiply_codes.S gf_add_scaled.S) $(FLASH_PRODUCTS) \
    $(SRAM_PRODUCTS) $(SOLVER)
ifdef CHECKS_SIGNATURES
SIGNING += c/schemes/nist_uov/check.c $(CHECK_KEY)
endif
