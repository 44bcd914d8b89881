/*
 * Which functions of a few bits take one lookup: those that depend only on a weighted sum of the bits.
 *
 * Bits are multiplied by a step, which leaves a table space / step cells, and makes it bear far more noise. Past its
 * last cell a table repeats with its bits negated. So with one cell a sum of bits gives their parity, with two the
 * majority of three, and with eight the carry out of two places of an addition.
 */
#ifndef TFX_CIRCUIT_FORMS_H
#define TFX_CIRCUIT_FORMS_H

#include "circuit/truth.h"
#include "program/graph.h"
#include "program/pool.h"

enum { TFX_MAX_CELLS = 16 };

typedef struct tfx_form {
    int8_t weights[TFX_VARIABLES];
    uint8_t cells; /* 0 if the function has no form. A sum that never wraps may be given any number that holds it. */
    uint8_t functions; /* that fit side by side in one blind rotation */
    uint32_t step;
} tfx_form;

/* The forms found so far. It starts zeroed but for `graph` and `space`. */
typedef struct tfx_forms {
    const tfx_graph *graph;
    int64_t space;
    tfx_pool truths;
    TFX_ARRAY(tfx_form) found;
} tfx_forms;

/* f depends on each of its first `count` variables, and on no other. */
tfhex_status tfx_form_find(tfx_form *form, tfx_forms *forms, tfx_truth f, unsigned count);

/* Whether f depends only on the form's sum. If so, `table` gets a bit for each cell. */
bool tfx_form_table(uint16_t *table, const tfx_form *form, tfx_truth f, unsigned count);

/* The function's value where the bits, not yet multiplied by the step, have that weighted sum. */
static inline bool form_value(const tfx_form *form, uint16_t table, int64_t sum) {
    return (table >> ((uint64_t)sum % form->cells) & 1) != (((uint64_t)sum & form->cells) != 0);
}

static inline void forms_free(tfx_forms *forms) {
    tfx_pool_free(&forms->truths);
    FREE_ALL(forms->found.at);
}

#endif
