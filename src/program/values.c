/*
 * A graph's values. Each is kept in one normal form, c + the sum of w_i n_i over distinct nodes in order, so that equal
 * sums get one number and x - x is exactly 0. Its bounds follow from those of the nodes:
 *
 *     range     that of c + the sum of w_i [min_i, max_i], within whatever was assumed of it or its parts
 *     spacing   the greatest power of two that divides every w_i spacing_i, up to the space
 *     weight    the sum of |w_i| weight_i
 *
 * Weights add as deviations, not as variances. That holds however the nodes' noise is correlated, as it is for the
 * results of one blind rotation. A value whose range is a single number becomes that constant.
 *
 * A lookup of a value with spacing s has space / s entries, each s boxes wide. It fails rarely enough if
 *
 *     weight^2 * (the variance of a lookup's result) + (that of keyswitch and modulus switch)
 *
 * is within the set's limit for a message space of space / s. tfx_graph_budget solves that for the weight.
 */
#include "program/nodes.h"

#include "params/noise.h"

#include <stdlib.h>

typedef struct range {
    int64_t min, max;
} range;

static tfhex_status check_reach(int64_t x) {
    REQUIRE(x >= -TFX_REACH && x <= TFX_REACH, TFHEX_ERROR_RANGE,
            "a row's range or weight passes 2^30; narrow it with a lookup, or with tfhex_batch_assume_range");
    return TFHEX_OK;
}

static tfhex_status add_range(range *sum, int64_t weight, tfx_value_bounds of) {
    TRY(check_reach(weight));
    sum->min += weight * (weight < 0 ? of.max : of.min);
    sum->max += weight * (weight < 0 ? of.min : of.max);
    TRY(check_reach(sum->min));
    return check_reach(sum->max);
}

/* Gives the value in the graph's `list` its number. One that is `fresh` can be equal to no other. */
static tfhex_status number_value(tfx_value *value, tfx_graph *graph, tfx_value_bounds bounds, bool fresh) {
    int64_t *list = graph->list.at;
    if (bounds.min == bounds.max) {
        bounds = (tfx_value_bounds){.min = bounds.min, .max = bounds.max, .spacing = graph->space};
        list[TFX_CONSTANT] = bounds.min;
        graph->list.count = TFX_TERMS;
        fresh = false;
    }
    list[TFX_RANGE] = pair_word(bounds.min, bounds.max);
    TRY((fresh ? tfx_pool_append : tfx_pool_add)(value, &graph->values, list, graph->list.count));
    if (*value < graph->records.count)
        return TFHEX_OK;
    graph->spent += TFX_ENTRY_WORDS;
    return APPEND(graph->records, (tfx_value_record){bounds.weight, (int32_t)bounds.min, (int32_t)bounds.max,
                                                     (int32_t)bounds.spacing, .level = bounds.level});
}

/* Finds the bounds of the value in the graph's `list`, narrowed to `known`, and gives it its number. */
static tfhex_status settle(tfx_value *value, tfx_graph *graph, range known) {
    const tfx_terms terms = {graph->list.at + TFX_TERMS, graph->list.count - TFX_TERMS, graph->list.at[TFX_CONSTANT]};
    range own = {terms.constant, terms.constant};
    tfx_value_bounds bounds = {.spacing = graph->space};
    for (size_t i = 0; i < terms.count; i++) {
        const tfx_value_bounds node = value_bounds(graph, graph->nodes.at[term_node(terms, i)].own);
        TRY(add_range(&own, term_weight(terms, i), node));
        bounds.spacing = graph_spacing(graph, bounds.spacing | term_weight(terms, i) * node.spacing);
        bounds.weight += (double)llabs(term_weight(terms, i)) * node.weight;
        bounds.level = node.level > bounds.level ? node.level : bounds.level;
    }
    bounds.min =
        own.min +
        (known.min > own.min ? (known.min - own.min + bounds.spacing - 1) / bounds.spacing * bounds.spacing : 0);
    bounds.max =
        own.max -
        (known.max < own.max ? (own.max - known.max + bounds.spacing - 1) / bounds.spacing * bounds.spacing : 0);
    REQUIRE(bounds.min <= bounds.max, TFHEX_ERROR_RANGE, "a graph assumes a range that its value cannot have");
    if (terms.count != 1 || terms.constant || term_weight(terms, 0) != 1 || bounds.min != own.min ||
        bounds.max != own.max)
        return number_value(value, graph, bounds, false);
    *value = graph->nodes.at[term_node(terms, 0)].own;
    return TFHEX_OK;
}

/* Starts a value in the graph's `list`, with room for that many terms. */
static tfhex_status begin_list(tfx_graph *graph, int64_t constant, size_t terms) {
    TRY(check_reach(constant));
    TRY(tfx_graph_spend(graph, 1 + terms));
    TRY(RESERVE(graph->list, TFX_TERMS + terms));
    graph->list.count = TFX_TERMS;
    graph->list.at[TFX_CONSTANT] = constant;
    return TFHEX_OK;
}

static int by_node(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Sorts the terms in `list`, and leaves one for each node whose weights do not cancel. */
static tfhex_status merge_terms(tfx_graph *graph) {
    int64_t *kept = graph->list.at + TFX_TERMS;
    const tfx_terms terms = {kept, .count = graph->list.count - TFX_TERMS};
    for (size_t i = 1; i < terms.count; i++)
        if (kept[i] < kept[i - 1])
            qsort(kept, terms.count, sizeof *kept, by_node);
    for (size_t i = 0; i < terms.count;) {
        const size_t node = term_node(terms, i);
        int64_t weight = 0;
        for (; i < terms.count && term_node(terms, i) == node; i++)
            weight += term_weight(terms, i);
        TRY(check_reach(weight));
        if (weight)
            *kept++ = pair_word((int64_t)node, weight);
    }
    graph->list.count = (size_t)(kept - graph->list.at);
    return TFHEX_OK;
}

static tfhex_status sum(tfx_value *value, tfx_graph *graph, int64_t constant, const tfx_part *parts, size_t count,
                        range assumed) {
    size_t most = count;
    for (size_t i = 0; i < count; i++)
        most += graph_terms(graph, parts[i].value).count;
    TRY(begin_list(graph, constant, most));
    range known = {constant, constant}; /* this keeps what was assumed of the parts */
    for (const tfx_part *part = parts; count && part < parts + count; part++) {
        const tfx_terms terms = graph_terms(graph, part->value);
        TRY(add_range(&known, part->weight, value_bounds(graph, part->value)));
        TRY(check_reach(graph->list.at[TFX_CONSTANT] += part->weight * terms.constant));
        for (size_t i = 0; i < terms.count; i++) {
            const int64_t weight = part->weight * term_weight(terms, i);
            TRY(check_reach(weight));
            graph->list.at[graph->list.count++] = pair_word((int64_t)term_node(terms, i), weight);
        }
    }
    TRY(merge_terms(graph));
    known.min = assumed.min > known.min ? assumed.min : known.min;
    known.max = assumed.max < known.max ? assumed.max : known.max;
    return settle(value, graph, known);
}

static tfx_value sum_within(tfx_graph *graph, int64_t constant, const tfx_part *parts, size_t count, range assumed) {
    tfx_value value = TFX_ZERO;
    if (!graph->status)
        graph->status = sum(&value, graph, constant, parts, count, assumed);
    return graph->status ? TFX_ZERO : value;
}

tfx_value tfx_graph_sum(tfx_graph *graph, int64_t constant, const tfx_part *parts, size_t count) {
    return sum_within(graph, constant, parts, count, (range){-TFX_REACH, TFX_REACH});
}

tfx_value tfx_graph_assume(tfx_graph *graph, tfx_value value, int64_t min, int64_t max) {
    return sum_within(graph, 0, &(tfx_part){1, value}, 1, (range){min, max});
}

tfhex_status tfx_graph_add_node(tfx_value *value, tfx_graph *graph, tfx_graph_node node, tfx_value_bounds bounds) {
    TRY(check_reach(bounds.min));
    TRY(check_reach(bounds.max));
    REQUIRE(bounds.min <= bounds.max, TFHEX_ERROR_RANGE, "a graph assumes a range that its value cannot have");
    TRY(begin_list(graph, 0, TFX_ENTRY_WORDS));
    graph->list.at[graph->list.count++] = pair_word((int64_t)graph->nodes.count, 1);
    TRY(number_value(value, graph, bounds, true));
    node.own = *value;
    return APPEND(graph->nodes, node);
}

tfx_value_bounds tfx_graph_bounds(const tfx_graph *graph, tfx_value value) { return value_bounds(graph, value); }

double tfx_graph_budget(const tfx_graph *graph, int64_t spacing) {
    const double spare = tfx_variance_limit(&graph->params, (uint64_t)(graph->space / spacing)) - graph->stage_variance;
    return sqrt(fmax(spare, 0) / graph->lookup_variance);
}

bool tfx_graph_fits(const tfx_graph *graph, tfx_value value) {
    const tfx_value_bounds bounds = value_bounds(graph, value);
    return bounds.max - bounds.min < graph->space && bounds.weight <= tfx_graph_budget(graph, bounds.spacing);
}

bool tfx_graph_is_clean(const tfx_graph *graph, tfx_value value) { return graph->records.at[value].weight <= 1; }
