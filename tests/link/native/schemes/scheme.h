#pragma once
typedef struct {
    uint8_t sum;
} mq_message, mqavr_sign_workspace, mqavr_verify_workspace;

typedef struct {
    uint8_t ready;
} mq_prepared;
