#ifndef MQAVR_DUALMODEMS_COMBINATION_H
#define MQAVR_DUALMODEMS_COMBINATION_H

#include <stdbool.h>

#include "mqavr.h"

/* Reads one combination of the equations, once: absorbs it into work->hash, evaluates it at
 * work->variables and encodes it at work->positions. Returns false if the reader gave up. */
bool mqavr_dual_read_combination(dual_combination *result, const mqavr_reader *reader,
                           mqavr_verify_workspace *work);

#endif
