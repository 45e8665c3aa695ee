/* The right-hand side of the equation in equation.h, plus the target, gathered row by row. */
#ifndef MQAVR_MAYO_FORM_H
#define MQAVR_MAYO_FORM_H

#include "schemes/mayo/rows.h"

void mqavr_mayo_form_open(mayo_form *form, const mayo_target *target);

/* The sums are the vectors times the weights. Clears them. */
void mqavr_mayo_form_add_linear(mayo_form *form, const mayo_rows *rows);

/* The sums are the vectors times the row of P that rows->waiting ends. Clears them. */
void mqavr_mayo_form_add_row(mayo_form *form, const mayo_rows *rows);

/* Returns the resulting word, which lies in the form. */
const uint8_t *mqavr_mayo_form_close(mayo_form *form);

static inline bool mayo_row_is_done(const mayo_rows *rows)
{
    return rows->waiting.column + rows->waiting.count == rows->columns;
}

#endif
