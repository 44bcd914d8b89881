#include "circuit/mapping/forms.h"

#include <math.h>
#include <stdlib.h>

/* Forms with more cells, or heavier ones, are few, and would take a hundred times as long to rule out. */
enum { SEARCHED_CELLS = 8, HEAVIEST = TFX_MAX_CELLS - 1 };

/* Once some variables have weights: for each cell that their sum can reach, the function of the others. */
typedef struct residues {
    uint32_t reached;
    tfx_truth rest[TFX_MAX_CELLS];
} residues;

static bool agree(residues *known, unsigned cells, unsigned sum, tfx_truth rest) {
    const unsigned cell = sum & (cells - 1);
    rest ^= truth_constant(sum & cells);
    if (known->reached >> cell & 1)
        return known->rest[cell] == rest;
    known->reached |= 1U << cell;
    known->rest[cell] = rest;
    return true;
}

static bool add_variable(residues *after, const residues *before, unsigned cells, unsigned variable, int weight) {
    after->reached = 0;
    for (uint32_t left = before->reached; left; left &= left - 1) {
        const unsigned cell = (unsigned)__builtin_ctz(left);
        if (!agree(after, cells, cell, truth_given(before->rest[cell], variable, 0)) ||
            !agree(after, cells, cell + (unsigned)weight, truth_given(before->rest[cell], variable, 1)))
            return false;
    }
    return true;
}

bool tfx_form_table(uint16_t *table, const tfx_form *form, tfx_truth f, unsigned count) {
    residues known[2] = {{1, {f}}};
    for (unsigned i = 0; i < count; i++)
        if (!add_variable(&known[~i & 1], &known[i & 1], form->cells, i, form->weights[i]))
            return false;
    *table = 0;
    for (unsigned cell = 0; cell < form->cells; cell++)
        *table |= (uint16_t)((known[count & 1].reached >> cell & known[count & 1].rest[cell] & 1) << cell);
    return true;
}

typedef struct search {
    unsigned count;
    int limit; /* on the sum of the weights' sizes */
    tfx_form trial, best;
} search;

/* Branch and bound, six deep at most. Negating every weight changes nothing, so the first is positive. */
static void try_weights(search *s, const residues *known, unsigned variable, int spent) { // NOLINT(misc-no-recursion)
    if (variable == s->count) {
        s->best = s->trial;
        s->limit = spent - 1;
        return;
    }
    const int cells = s->trial.cells, later = (int)(s->count - variable - 1);
    for (int weight = 1; weight > -cells && weight <= cells && spent + abs(weight) + later <= s->limit;
         weight = variable == 0 ? weight + 1
                  : weight > 0  ? -weight
                                : 1 - weight) {
        residues next;
        s->trial.weights[variable] = (int8_t)weight;
        if (add_variable(&next, known, s->trial.cells, variable, weight))
            try_weights(s, &next, variable + 1, spent + abs(weight));
    }
}

/* The most that the sizes of the weights may add up to. */
static int weight_limit(const tfx_forms *forms, int64_t step) {
    const double limit = tfx_graph_budget(forms->graph, step) / (double)step;
    return (int)fmin(limit, (double)HEAVIEST);
}

/* A sum of a narrow range needs no wrapping, and with the least step that bears its noise it leaves room for others. */
static tfx_form narrowed(const tfx_forms *forms, tfx_form form) {
    int size = 0;
    for (unsigned i = 0; i < TFX_VARIABLES; i++)
        size += abs(form.weights[i]);
    for (int64_t step = 1; size < forms->space / step; step *= 2)
        if (size <= weight_limit(forms, step)) {
            form.cells = TFX_MAX_CELLS;
            form.functions = (uint8_t)smaller((size_t)(forms->space / step / (size + 1)), UINT8_MAX);
            form.step = (uint32_t)step;
            break;
        }
    return form;
}

static tfx_form search_form(const tfx_forms *forms, tfx_truth f, unsigned count) {
    if (count <= 1)
        return (tfx_form){{(int8_t)count}, TFX_MAX_CELLS, 1, 1};
    for (uint8_t cells = 1; cells <= SEARCHED_CELLS && cells <= forms->space; cells *= 2) {
        const int64_t step = forms->space / cells;
        search s = {count, weight_limit(forms, step), .trial = {{0}, cells, 1, (uint32_t)step}};
        try_weights(&s, &(residues){1, {f}}, 0, 0);
        if (s.best.cells)
            return narrowed(forms, s.best);
    }
    return (tfx_form){0};
}

tfhex_status tfx_form_find(tfx_form *form, tfx_forms *forms, tfx_truth f, unsigned count) {
    f ^= truth_constant(f & 1); /* a function and its negation have the same forms */
    uint32_t number = 0;
    TRY(tfx_pool_add(&number, &forms->truths, &(int64_t){(int64_t)f}, 1));
    if (number == forms->found.count)
        TRY(APPEND(forms->found, search_form(forms, f, count)));
    *form = forms->found.at[number];
    return TFHEX_OK;
}
