/* The right-hand side of the equation in equation.h, plus the target, gathered row by row. */
#ifndef MQAVR_MAYO_FORM_H
#define MQAVR_MAYO_FORM_H

#include "schemes/mayo/equation.h"

void mqavr_mayo_form_open(mayo_form *form, const mayo_target *target);

/* The sums are the k vectors times the weights. */
static inline void mayo_form_add_linear(mayo_form *form, const mayo_sum *sums)
{
    mqavr_mayo_whip(form->whips[0], sums, 0);
}

/* The sums are the k vectors times a row of P, and follow a sum of zeros. `packed` points to the
 * first vector, which lies as in a signature. */
void mqavr_mayo_form_add_row(mayo_form *form, const mayo_sum *sums, const uint8_t *packed,
                             uint8_t row);

/* Returns the resulting word, which lies in the form. */
const uint8_t *mqavr_mayo_form_close(mayo_form *form);

#endif
