/*
 * Which Boolean functions take one lookup. A lookup sees one number, so the function must depend only on a weighted sum
 * of its bits, S = w_1 b_1 + ... + w_k b_k. Such weights, with a size of table, are a form of the function.
 *
 * Let p be the message space. A table of c entries is looked up at (p / c) S, and p / c is its stride. The test
 * polynomial is negacyclic, so the sum may run into the padding bit, where the table repeats with its bits negated:
 *
 *     f(b_1, ..., b_k) = table[S mod c] XOR (floor(S / c) mod 2)
 *
 * With one entry and weights of 1, that is the parity of the bits. Two entries give the majority of three bits, and
 * eight the carry out of two places of an addition. Fewer entries are wider, and so bear more noise.
 *
 * No bit is noisier than a lookup's result, so the form is safe, however the bits' noises are correlated, if
 *
 *     stride (|w_1| + ... + |w_k|) <= tfx_graph_budget(stride)
 */
#ifndef TFX_CIRCUIT_FORMS_H
#define TFX_CIRCUIT_FORMS_H

#include "circuit/truth.h"
#include "program/graph.h"
#include "program/pool.h"

enum { TFX_MAX_ENTRIES = 16 };

typedef struct tfx_form {
    int8_t weights[TFX_VARIABLES]; /* 0 for the variables that the function lacks */
    uint8_t entries;   /* c, a power of two; 0 if there is no form, and TFX_MAX_ENTRIES if the sum never wraps */
    uint8_t functions; /* how many tables of this sum fit side by side in one blind rotation */
    uint32_t stride;   /* the factor on the sum: p / c, or if the sum never wraps, the least that bears its noise */
} tfx_form;

/* A cache of searches, for one parameter set. It starts zeroed but for `graph` and `space`. */
typedef struct tfx_forms {
    const tfx_graph *graph;
    int64_t space;
    tfx_pool truths;           /* the functions that have been searched */
    TFX_ARRAY(tfx_form) found; /* the form of each */
} tfx_forms;

/*
 * Finds a safe form of f, with the fewest entries and then the least weights, or else gives one of 0 entries.
 * f must depend on each of its first `count` variables, and on no other.
 */
tfhex_status tfx_form_find(tfx_form *form, tfx_forms *forms, tfx_truth f, unsigned count);

/* Says whether `form` is also a form of f, which has `count` variables. If so, bit i of `table` gets its entry i. */
bool tfx_form_table(uint16_t *table, const tfx_form *form, tfx_truth f, unsigned count);

/* The function's value where the bits have the weighted sum S = `sum`, which may be negative. */
static inline bool form_value(const tfx_form *form, uint16_t table, int64_t sum) {
    return (table >> ((uint64_t)sum % form->entries) & 1) != (((uint64_t)sum & form->entries) != 0);
}

static inline void forms_free(tfx_forms *forms) {
    tfx_pool_free(&forms->truths);
    FREE_ALL(forms->found.at);
}

#endif
