/* A plan's values: sums of atoms, with their ranges and noise. */
#include "program/graph.h"

#include "params/noise.h"

#include <stdlib.h>

/* Weights and ranges stay within this, so that a product of two, or a sum of a few products, fits int64_t. */
static const int64_t REACH = INT64_C(1) << 30;

typedef struct range {
    int64_t min, max;
} range;

static tfhex_status check_reach(int64_t x) {
    REQUIRE(x >= -REACH && x <= REACH, TFHEX_ERROR_RANGE,
            "a row's range or weight passes 2^30; narrow it with a lookup, or with tfhex_batch_assume_range");
    return TFHEX_OK;
}

static tfhex_status add_range(range *sum, int64_t weight, tfx_facts of) {
    TRY(check_reach(weight));
    sum->min += weight * (weight < 0 ? of.max : of.min);
    sum->max += weight * (weight < 0 ? of.min : of.max);
    TRY(check_reach(sum->min));
    return check_reach(sum->max);
}

/* Finishes the value in `list`. Its range is what its terms allow, within what else is `known`. */
static tfhex_status settle(tfx_value *value, tfx_plan *plan, range known) {
    int64_t *list = plan->list.at;
    const tfx_terms terms = {list + TFX_TERMS, (plan->list.count - TFX_TERMS) / 2, list[TFX_CONSTANT]};
    range own = {terms.constant, terms.constant};
    tfx_facts facts = {.step = plan->space};
    for (size_t i = 0; i < terms.count; i++) {
        const tfx_facts atom = plan->atoms.at[term_atom(terms, i)].facts;
        TRY(add_range(&own, term_weight(terms, i), atom));
        facts.step = plan_step(plan, facts.step | term_weight(terms, i) * atom.step);
        facts.weight += (double)llabs(term_weight(terms, i)) * atom.weight;
        facts.level = atom.level > facts.level ? atom.level : facts.level;
    }
    facts.min = own.min + (known.min > own.min ? (known.min - own.min + facts.step - 1) / facts.step * facts.step : 0);
    facts.max = own.max - (known.max < own.max ? (own.max - known.max + facts.step - 1) / facts.step * facts.step : 0);
    REQUIRE(facts.min <= facts.max, TFHEX_ERROR_RANGE, "a plan assumes a range that its value cannot have");
    if (facts.min == facts.max) {
        facts = (tfx_facts){.min = facts.min, .max = facts.max, .step = plan->space};
        list[TFX_CONSTANT] = facts.min;
        plan->list.count = TFX_TERMS;
    }
    list[TFX_MIN] = facts.min;
    list[TFX_MAX] = facts.max;
    TRY(tfx_pool_add(value, &plan->values, list, plan->list.count));
    return *value < plan->facts.count ? TFHEX_OK : APPEND(plan->facts, facts);
}

static tfhex_status begin_list(tfx_plan *plan, int64_t constant, size_t terms) {
    TRY(check_reach(constant));
    TRY(RESERVE(plan->list, TFX_TERMS + 2 * terms));
    plan->list.count = TFX_TERMS;
    plan->list.at[TFX_CONSTANT] = constant;
    return TFHEX_OK;
}

static int by_atom(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Sorts the terms in `list`, and leaves one for each atom whose weights do not cancel. */
static tfhex_status merge_terms(tfx_plan *plan) {
    int64_t *kept = plan->list.at + TFX_TERMS;
    const int64_t *end = plan->list.at + plan->list.count;
    qsort(kept, (size_t)(end - kept) / 2, 2 * sizeof *kept, by_atom);
    for (const int64_t *pair = kept; pair < end;) {
        const int64_t atom = pair[0];
        int64_t weight = 0;
        for (; pair < end && pair[0] == atom; pair += 2)
            TRY(check_reach(weight += pair[1]));
        if (weight) {
            *kept++ = atom;
            *kept++ = weight;
        }
    }
    plan->list.count = (size_t)(kept - plan->list.at);
    return TFHEX_OK;
}

static tfhex_status sum(tfx_value *value, tfx_plan *plan, int64_t constant, const tfx_part *parts, size_t count,
                        range assumed) {
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most += plan_terms(plan, parts[i].value).count;
    TRY(begin_list(plan, constant, most));
    range known = {constant, constant}; /* this keeps what was assumed of the parts */
    for (const tfx_part *part = parts; count && part < parts + count; part++) {
        const tfx_terms terms = plan_terms(plan, part->value);
        TRY(add_range(&known, part->weight, plan->facts.at[part->value]));
        TRY(check_reach(plan->list.at[TFX_CONSTANT] += part->weight * terms.constant));
        for (size_t i = 0; i < terms.count; i++) {
            plan->list.at[plan->list.count++] = (int64_t)term_atom(terms, i);
            plan->list.at[plan->list.count++] = part->weight * term_weight(terms, i);
        }
    }
    TRY(merge_terms(plan));
    known.min = assumed.min > known.min ? assumed.min : known.min;
    known.max = assumed.max < known.max ? assumed.max : known.max;
    return settle(value, plan, known);
}

static tfx_value sum_within(tfx_plan *plan, int64_t constant, const tfx_part *parts, size_t count, range assumed) {
    tfx_value value = TFX_ZERO;
    return !plan->status && tfx_plan_note(plan, sum(&value, plan, constant, parts, count, assumed)) ? value : TFX_ZERO;
}

tfx_value tfx_plan_sum(tfx_plan *plan, int64_t constant, const tfx_part *parts, size_t count) {
    return sum_within(plan, constant, parts, count, (range){-REACH, REACH});
}

tfx_value tfx_plan_assume(tfx_plan *plan, tfx_value value, int64_t min, int64_t max) {
    return sum_within(plan, 0, &(tfx_part){1, value}, 1, (range){min, max});
}

tfhex_status tfx_plan_add_atom(tfx_value *value, tfx_plan *plan, tfx_atom atom) {
    TRY(check_reach(atom.facts.min));
    TRY(check_reach(atom.facts.max));
    TRY(begin_list(plan, 0, 1));
    plan->list.at[plan->list.count++] = (int64_t)plan->atoms.count;
    plan->list.at[plan->list.count++] = 1;
    TRY(APPEND(plan->atoms, atom));
    return settle(value, plan, (range){-REACH, REACH});
}

tfx_facts tfx_plan_facts(const tfx_plan *plan, tfx_value value) { return plan->facts.at[value]; }

double tfx_plan_budget(const tfx_plan *plan, int64_t step) {
    const double spare = tfx_variance_limit(&plan->params, (uint64_t)(plan->space / step)) - plan->stage_variance;
    return sqrt(fmax(spare, 0) / plan->lookup_variance);
}

bool tfx_plan_fits(const tfx_plan *plan, tfx_value value) {
    const tfx_facts facts = plan->facts.at[value];
    return facts.max - facts.min < plan->space && facts.weight <= tfx_plan_budget(plan, facts.step);
}

bool tfx_plan_is_clean(const tfx_plan *plan, tfx_value value) { return plan->facts.at[value].weight <= 1; }
