#include "kernels/aes_stream.h"

/* The twins draw no block ahead, so there is nothing to wait for. */
void mqavr_aes_stream_stop(void) {}
