VERIFYING := $(GF256_VERIFIER) $(DENSE_MAP)
SIGNING := c/schemes/uov/sign.c c/schemes/mqsign/system.c asm/gf/gf_multiply_codes.S \
    asm/gf/gf_add_scaled.S $(FLASH_PRODUCTS) $(if $(HAS_RANDOM_PART),$(SEED_PRODUCTS)) $(SOLVER)
ifdef CHECKS_SIGNATURES
SIGNING += c/schemes/uov/check.c $(CHECK_KEY)
endif
