VERIFYING := $(GF256_VERIFIER) $(DENSE_MAP)
SIGNING := c/schemes/uov/sign.c c/schemes/uov/system.c $(KEY_PRODUCTS) $(SOLVER)
ifdef CHECKS_SIGNATURES
SIGNING += c/schemes/uov/check.c $(CHECK_KEY)
endif
