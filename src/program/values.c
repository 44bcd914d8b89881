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

/* Finds the bounds of the value in the graph's `list`, narrowed to `known`, and gives it its number. */
static tfhex_status settle(tfx_value *value, tfx_graph *graph, range known) {
    int64_t *list = graph->list.at;
    const tfx_terms terms = {list + TFX_TERMS, (graph->list.count - TFX_TERMS) / 2, list[TFX_CONSTANT]};
    range own = {terms.constant, terms.constant};
    tfx_value_bounds bounds = {.spacing = graph->space};
    for (size_t i = 0; i < terms.count; i++) {
        const tfx_value_bounds node = graph->nodes.at[term_node(terms, i)].bounds;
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
    if (bounds.min == bounds.max) {
        bounds = (tfx_value_bounds){.min = bounds.min, .max = bounds.max, .spacing = graph->space};
        list[TFX_CONSTANT] = bounds.min;
        graph->list.count = TFX_TERMS;
    }
    list[TFX_MIN] = bounds.min;
    list[TFX_MAX] = bounds.max;
    TRY(tfx_pool_add(value, &graph->values, list, graph->list.count));
    return *value < graph->bounds.count ? TFHEX_OK : APPEND(graph->bounds, bounds);
}

/* Starts a value in the graph's `list`, with room for that many terms. */
static tfhex_status begin_list(tfx_graph *graph, int64_t constant, size_t terms) {
    TRY(check_reach(constant));
    TRY(RESERVE(graph->list, TFX_TERMS + 2 * terms));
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
    const int64_t *end = graph->list.at + graph->list.count;
    qsort(kept, (size_t)(end - kept) / 2, 2 * sizeof *kept, by_node);
    for (const int64_t *pair = kept; pair < end;) {
        const int64_t node = pair[0];
        int64_t weight = 0;
        for (; pair < end && pair[0] == node; pair += 2)
            TRY(check_reach(weight += pair[1]));
        if (weight) {
            *kept++ = node;
            *kept++ = weight;
        }
    }
    graph->list.count = (size_t)(kept - graph->list.at);
    return TFHEX_OK;
}

static tfhex_status sum(tfx_value *value, tfx_graph *graph, int64_t constant, const tfx_part *parts, size_t count,
                        range assumed) {
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most += graph_terms(graph, parts[i].value).count;
    TRY(begin_list(graph, constant, most));
    range known = {constant, constant}; /* this keeps what was assumed of the parts */
    for (const tfx_part *part = parts; count && part < parts + count; part++) {
        const tfx_terms terms = graph_terms(graph, part->value);
        TRY(add_range(&known, part->weight, graph->bounds.at[part->value]));
        TRY(check_reach(graph->list.at[TFX_CONSTANT] += part->weight * terms.constant));
        for (size_t i = 0; i < terms.count; i++) {
            graph->list.at[graph->list.count++] = (int64_t)term_node(terms, i);
            graph->list.at[graph->list.count++] = part->weight * term_weight(terms, i);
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

tfhex_status tfx_graph_add_node(tfx_value *value, tfx_graph *graph, tfx_graph_node node) {
    TRY(check_reach(node.bounds.min));
    TRY(check_reach(node.bounds.max));
    TRY(begin_list(graph, 0, 1));
    graph->list.at[graph->list.count++] = (int64_t)graph->nodes.count;
    graph->list.at[graph->list.count++] = 1;
    TRY(APPEND(graph->nodes, node));
    return settle(value, graph, (range){-TFX_REACH, TFX_REACH});
}

tfx_value_bounds tfx_graph_bounds(const tfx_graph *graph, tfx_value value) { return graph->bounds.at[value]; }

double tfx_graph_budget(const tfx_graph *graph, int64_t spacing) {
    const double spare = tfx_variance_limit(&graph->params, (uint64_t)(graph->space / spacing)) - graph->stage_variance;
    return sqrt(fmax(spare, 0) / graph->lookup_variance);
}

bool tfx_graph_fits(const tfx_graph *graph, tfx_value value) {
    const tfx_value_bounds bounds = graph->bounds.at[value];
    return bounds.max - bounds.min < graph->space && bounds.weight <= tfx_graph_budget(graph, bounds.spacing);
}

bool tfx_graph_is_clean(const tfx_graph *graph, tfx_value value) { return graph->bounds.at[value].weight <= 1; }
