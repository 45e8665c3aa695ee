#include "kernels/aes_stream.h"

/* The twins draw no block ahead, so there is nothing to start. */
void mqavr_aes_ofb_start(void) {}
