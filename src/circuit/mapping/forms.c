/*
 * The search for a function's form, by branch and bound on one weight after another.
 *
 * Once the first j variables have weights, two assignments of them whose sums are equal modulo 2 c look the same to the
 * table. So they must leave the same function of the other variables, and sums that differ by c must leave opposite
 * ones. That takes c truth tables to check, and rules out most weights at the second or third variable. A cache then
 * answers for each function that comes again, as most do.
 */
#include "circuit/mapping/forms.h"

#include <math.h>
#include <stdlib.h>

/*
 * The largest table that is searched, and the most that the weights' sizes may add up to. Forms beyond these are few,
 * and would take a hundred times as long to rule out.
 */
enum { SEARCHED_ENTRIES = 8, HEAVIEST = TFX_MAX_ENTRIES - 1 };

/* The state of the search once some variables have weights. */
typedef struct residues {
    uint32_t reached;                /* a bit for each entry that their sum can reach */
    tfx_truth rest[TFX_MAX_ENTRIES]; /* what each such entry leaves, as a function of the other variables */
} residues;

/* Records that `sum` leaves the function `rest`. Returns false if its entry has to leave another. */
static bool agree(residues *known, unsigned entries, unsigned sum, tfx_truth rest) {
    const unsigned entry = sum & (entries - 1);
    rest ^= truth_constant(sum & entries);
    if (known->reached >> entry & 1)
        return known->rest[entry] == rest;
    known->reached |= 1U << entry;
    known->rest[entry] = rest;
    return true;
}

/* Gives the next variable a weight. Returns false if no form begins with the weights so far. */
static bool add_variable(residues *after, const residues *before, unsigned entries, unsigned variable, int weight) {
    after->reached = 0;
    for (uint32_t left = before->reached; left; left &= left - 1) {
        const unsigned entry = (unsigned)__builtin_ctz(left);
        if (!agree(after, entries, entry, truth_given(before->rest[entry], variable, 0)) ||
            !agree(after, entries, entry + (unsigned)weight, truth_given(before->rest[entry], variable, 1)))
            return false;
    }
    return true;
}

bool tfx_form_table(uint16_t *table, const tfx_form *form, tfx_truth f, unsigned count) {
    residues known[2] = {{1, {f}}};
    for (unsigned i = 0; i < count; i++)
        if (!add_variable(&known[~i & 1], &known[i & 1], form->entries, i, form->weights[i]))
            return false;
    *table = 0;
    for (unsigned entry = 0; entry < form->entries; entry++)
        *table |= (uint16_t)((known[count & 1].reached >> entry & known[count & 1].rest[entry] & 1) << entry);
    return true;
}

typedef struct search {
    unsigned count; /* of variables */
    int limit;      /* on the sum of the weights' sizes; it falls with each form that is found */
    tfx_form trial, best;
} search;

/*
 * Tries the weights 1, -1, 2, -2, ... for `variable`, where those before it have sizes that add up to `spent`. Negating
 * every weight only mirrors the table, so the first is positive. The recursion is six deep at most.
 */
static void try_weights(search *s, const residues *known, unsigned variable, int spent) { // NOLINT(misc-no-recursion)
    if (variable == s->count) {
        s->best = s->trial;
        s->limit = spent - 1;
        return;
    }
    const int entries = s->trial.entries, later = (int)(s->count - variable - 1);
    for (int weight = 1; weight > -entries && weight <= entries && spent + abs(weight) + later <= s->limit;
         weight = variable == 0 ? weight + 1
                  : weight > 0  ? -weight
                                : 1 - weight) {
        residues next;
        s->trial.weights[variable] = (int8_t)weight;
        if (add_variable(&next, known, s->trial.entries, variable, weight))
            try_weights(s, &next, variable + 1, spent + abs(weight));
    }
}

/* The most that the sizes of the weights may add up to, within the noise that this stride bears. */
static int weight_limit(const tfx_forms *forms, int64_t stride) {
    const double limit = tfx_graph_budget(forms->graph, stride) / (double)stride;
    return (int)fmin(limit, (double)HEAVIEST);
}

/*
 * A sum whose whole range fits the space need not wrap. It then takes the least stride that bears its noise, which
 * leaves the rest of the test polynomial for other functions of the same sum.
 */
static tfx_form narrowed(const tfx_forms *forms, tfx_form form) {
    int size = 0;
    for (unsigned i = 0; i < TFX_VARIABLES; i++)
        size += abs(form.weights[i]);
    for (int64_t stride = 1; size < forms->space / stride; stride *= 2)
        if (size <= weight_limit(forms, stride)) {
            form.entries = TFX_MAX_ENTRIES;
            form.functions = (uint8_t)smaller((size_t)(forms->space / stride / (size + 1)), UINT8_MAX);
            form.stride = (uint32_t)stride;
            break;
        }
    return form;
}

/* A constant or a single bit takes no lookup, and has a form in every set. */
static tfx_form search_form(const tfx_forms *forms, tfx_truth f, unsigned count) {
    if (count <= 1)
        return (tfx_form){{(int8_t)count}, TFX_MAX_ENTRIES, 1, 1};
    for (uint8_t entries = 1; entries <= SEARCHED_ENTRIES && entries <= forms->space; entries *= 2) {
        const int64_t stride = forms->space / entries;
        search s = {count, weight_limit(forms, stride), .trial = {{0}, entries, 1, (uint32_t)stride}};
        try_weights(&s, &(residues){1, {f}}, 0, 0);
        if (s.best.entries)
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
