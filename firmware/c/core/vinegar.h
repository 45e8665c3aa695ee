/* Vinegar from the AES unit: a CBC-MAC of the attempt and of what is being signed. */
#ifndef MQAVR_VINEGAR_H
#define MQAVR_VINEGAR_H

#include <stdint.h>

#include "mqavr.h"

/* Each writes `count` uniform bytes. */
void mqavr_vinegar_for_message(uint8_t *vinegar, uint8_t count, const uint8_t seed[32],
                               uint8_t attempt, const mq_message *message);
void mqavr_vinegar_for_nonce(uint8_t *vinegar, uint8_t count, const uint8_t seed[32],
                             uint8_t attempt, const uint8_t nonce[32]);

#endif
