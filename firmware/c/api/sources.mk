# The calls of mqavr.h. A file is empty where the library lacks its calls.
API_SOURCES := $(addprefix c/api/,confirm.c keypair.c keypair_nist.c message.c nist_open.c \
    nist_sign.c prepare.c sign.c sign_final.c streamed_key.c tables.c verify.c verify_final.c)
