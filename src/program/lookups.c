/* A plan's lookups: those that need no bootstrap, and the checks that keep the others right. */
#include "program/graph.h"

#include "params/noise.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_ENTRIES = 1 << 20 };

typedef struct table {
    const int64_t *entries;
    tfx_value in;
    tfx_facts facts; /* of `in` */
} table;

static tfhex_status make_room(tfx_plan *plan, tfx_facts in) {
    REQUIRE(table_entries(in) <= MAX_ENTRIES, TFHEX_ERROR_RANGE,
            "a row ranges from %" PRId64 " to %" PRId64 ", which no table covers; narrow it first", in.min, in.max);
    return RESERVE(plan->entries, table_entries(in));
}

int64_t *tfx_plan_entries(tfx_plan *plan, tfx_value value) {
    return !plan->status && tfx_plan_note(plan, make_room(plan, plan->facts.at[value])) ? plan->entries.at : NULL;
}

/* Whether the table is a line whose slope leaves the value clean. A constant table is one. */
static bool is_gentle_line(int64_t *slope, table f) {
    const size_t count = table_entries(f.facts);
    *slope = count > 1 ? (f.entries[1] - f.entries[0]) / f.facts.step : 0;
    for (size_t i = 1; i < count; i++)
        if (f.entries[i] - f.entries[i - 1] != *slope * f.facts.step)
            return false;
    return *slope == 0 || (double)llabs(*slope) * f.facts.weight <= 1;
}

/* Whether a polynomial can hold the table, less half of `fold`. */
static bool folds(int64_t *fold, const tfx_plan *plan, table f) {
    const size_t count = table_entries(f.facts), cells = table_cells(plan, f.facts);
    *fold = count > cells ? f.entries[0] + f.entries[cells] : 0;
    for (size_t i = cells; i < count; i++)
        if (f.entries[i - cells] + f.entries[i] != *fold)
            return false;
    return true;
}

/* If f takes the result of one lookup g, makes it f(g(x)), where a polynomial can hold that. */
static tfhex_status compose(table *f, tfx_plan *plan) {
    const tfx_terms terms = plan_terms(plan, f->in);
    const tfx_atom *g = terms.count == 1 ? &plan->atoms.at[term_atom(terms, 0)] : NULL;
    if (!g || g->facts.level == 0)
        return TFHEX_OK;
    const tfx_facts in = plan->facts.at[g->in];
    TRY(RESERVE(plan->composed, table_entries(in)));
    for (size_t i = 0; i < table_entries(in); i++) {
        int64_t y = terms.constant + term_weight(terms, 0) * pool_list(&plan->tables, g->table)[i];
        y = y < f->facts.min ? f->facts.min : y > f->facts.max ? f->facts.max : y; /* assumed not to happen */
        plan->composed.at[i] = f->entries[(y - f->facts.min) / f->facts.step];
    }
    const table both = {plan->composed.at, g->in, in};
    if (folds(&(int64_t){0}, plan, both))
        *f = both;
    return TFHEX_OK;
}

static tfx_facts result_facts(const tfx_plan *plan, table f) {
    tfx_facts facts = {f.entries[0], f.entries[0], plan->space, 1, f.facts.level + 1};
    for (size_t i = 1; i < table_entries(f.facts); i++) {
        facts.min = f.entries[i] < facts.min ? f.entries[i] : facts.min;
        facts.max = f.entries[i] > facts.max ? f.entries[i] : facts.max;
        facts.step = plan_step(plan, facts.step | (f.entries[i] - f.entries[0]));
    }
    return facts;
}

static tfhex_status bootstrap(tfx_value *result, tfx_plan *plan, table f) {
    tfx_atom atom = {.facts = result_facts(plan, f), .in = f.in};
    REQUIRE(folds(&atom.fold, plan, f), TFHEX_ERROR_RANGE,
            "this needs a lookup of values from %" PRId64 " to %" PRId64 ", but %s tells apart only %" PRId64
            "; keep the operands' ranges narrower, or use a set with more bits",
            f.facts.min, f.facts.max, plan->params.name, plan->space);
    REQUIRE(f.facts.weight <= tfx_plan_budget(plan, f.facts.step), TFHEX_ERROR_NOISE,
            "this needs a lookup of weight %.3g, but %s bears only %.3g; refresh the operands with a lookup sooner, or "
            "use a set with a greater weight budget",
            f.facts.weight, plan->params.name, tfx_plan_budget(plan, f.facts.step));
    uint32_t number = 0;
    TRY(tfx_pool_add(&atom.table, &plan->tables, f.entries, table_entries(f.facts)));
    TRY(tfx_pool_add(&number, &plan->lookups, (int64_t[]){atom.in, atom.table}, 2));
    if (number == plan->results.count) {
        TRY(tfx_plan_add_atom(result, plan, atom));
        TRY(APPEND(plan->results, *result));
    }
    *result = plan->results.at[number];
    return TFHEX_OK;
}

static tfhex_status look_up(tfx_value *result, tfx_plan *plan, table f) {
    int64_t slope = 0;
    if (!is_gentle_line(&slope, f)) {
        TRY(compose(&f, plan));
        if (!is_gentle_line(&slope, f))
            return bootstrap(result, plan, f);
    }
    *result = PLAN_SUM(plan, f.entries[0] - slope * f.facts.min, {slope, f.in});
    return plan->status;
}

tfx_value tfx_plan_lookup(tfx_plan *plan, tfx_value value) {
    const table f = {plan->entries.at, value, plan->facts.at[value]};
    return !plan->status && tfx_plan_note(plan, look_up(&value, plan, f)) ? value : TFX_ZERO;
}
