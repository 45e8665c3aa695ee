# The back end of AES: single blocks, and the streams in output-feedback and counter mode.
ifeq ($(FAMILY),xmega)
AES_BLOCKS := $(addprefix asm/aes_unit/,aes_cbc_mac.S aes_davies_meyer.S aes_wipe.S)
else
AES_BLOCKS := c/kernels/aes_software.c
endif
AES_STREAM := c/core/aes_stream.c asm/aes_unit/aes_stream_stop.S
AES_OFB := $(AES_STREAM) $(addprefix asm/aes_unit/,aes_ofb_start.S aes_ofb_read.S aes_ofb_madd.S)
AES_CTR := $(AES_STREAM) $(addprefix asm/aes_unit/,aes_ctr_start.S aes_ctr_madd.S)
AES_CTR_PAIR := asm/aes_unit/aes_ctr_madd_pair.S
