VERIFYING := $(GF256_VERIFIER) $(DENSE_MAP)
SIGNING := c/schemes/entts/sign.c asm/gf/gf_gather_products.S $(KEY_PRODUCTS) $(SOLVER)
