/*
 * A graph's lookups. A table f of a value x is tried three ways, and only the last adds a bootstrap:
 *
 * 1. If f is a line, f(x) = a x + b, and a x is no noisier than a lookup's result, that sum is the result. This folds
 *    constants too.
 * 2. If x = w g(y) + c for a single earlier lookup g, the table becomes f(w g(y) + c), a table of y. It then runs in
 *    the same level as g, and g is dropped if nothing else reads it.
 * 3. Otherwise it becomes a node, unless that table of that value has one already.
 *
 * A test polynomial holds one space of entries, and gives their negatives for the next, since X^N = -1. So the range of
 * x may exceed the space only if f(x) + f(x + space) is one constant, the *fold*. The polynomial then holds f - fold /
 * 2, which is negacyclic, and each sum that reads the result adds fold / 2 back. A lookup is refused if its table is
 * wider and does not fold, or if the weight of x passes the budget.
 */
#include "program/nodes.h"

#include "params/noise.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_ENTRIES = 1 << 20,
    MAX_SEARCH = 1 << 10 /* how many of a value's latest lookups are searched for an equal one */
};

typedef struct table {
    const int64_t *entries;
    tfx_value in;
    tfx_value_bounds bounds; /* of `in` */
} table;

static tfhex_status make_room(tfx_graph *graph, tfx_value_bounds in) {
    REQUIRE(table_entries(in) <= MAX_ENTRIES, TFHEX_ERROR_RANGE,
            "a row ranges from %" PRId64 " to %" PRId64 ", which no table covers; narrow it first", in.min, in.max);
    TRY(tfx_graph_spend(graph, table_entries(in)));
    return RESERVE(graph->entries, table_entries(in));
}

int64_t *tfx_graph_entries(tfx_graph *graph, tfx_value value) {
    return !graph->status && tfx_graph_note(graph, make_room(graph, value_bounds(graph, value))) ? graph->entries.at
                                                                                                 : NULL;
}

/* Whether the table is a line whose slope, times the value, is no noisier than a lookup's result. A constant is one. */
static bool is_gentle_line(int64_t *slope, table f) {
    const size_t count = table_entries(f.bounds);
    *slope = count > 1 ? (f.entries[1] - f.entries[0]) / f.bounds.spacing : 0;
    for (size_t i = 1; i < count; i++)
        if (f.entries[i] - f.entries[i - 1] != *slope * f.bounds.spacing)
            return false;
    return *slope == 0 || (double)llabs(*slope) * f.bounds.weight <= 1;
}

/* Whether a test polynomial can hold the table. It sets the fold, which is 0 if the range fits the space. */
static bool folds(int64_t *fold, const tfx_graph *graph, table f) {
    const size_t count = table_entries(f.bounds), cells = table_cells(graph, f.bounds);
    *fold = count > cells ? f.entries[0] + f.entries[cells] : 0;
    for (size_t i = cells; i < count; i++)
        if (f.entries[i - cells] + f.entries[i] != *fold)
            return false;
    return true;
}

/* If f takes the result of one lookup g, makes it f(g(x)), where a polynomial can hold that. */
static tfhex_status compose(table *f, tfx_graph *graph) {
    const tfx_terms terms = graph_terms(graph, f->in);
    const tfx_graph_node *g = terms.count == 1 ? &graph->nodes.at[term_node(terms, 0)] : NULL;
    if (!g || node_level(graph, term_node(terms, 0)) == 0)
        return TFHEX_OK;
    const tfx_value_bounds in = value_bounds(graph, g->in);
    TRY(tfx_graph_spend(graph, table_entries(in)));
    TRY(RESERVE(graph->composed, table_entries(in)));
    for (size_t i = 0; i < table_entries(in); i++) {
        int64_t y = terms.constant + term_weight(terms, 0) * pool_list(&graph->tables, g->table)[i];
        y = y < f->bounds.min ? f->bounds.min : y > f->bounds.max ? f->bounds.max : y; /* assumed not to happen */
        graph->composed.at[i] = f->entries[(y - f->bounds.min) / f->bounds.spacing];
    }
    const table both = {graph->composed.at, g->in, in};
    if (folds(&(int64_t){0}, graph, both))
        *f = both;
    return TFHEX_OK;
}

static tfx_value_bounds result_bounds(const tfx_graph *graph, table f) {
    tfx_value_bounds bounds = {f.entries[0], f.entries[0], graph->space, 1, f.bounds.level + 1};
    for (size_t i = 1; i < table_entries(f.bounds); i++) {
        bounds.min = f.entries[i] < bounds.min ? f.entries[i] : bounds.min;
        bounds.max = f.entries[i] > bounds.max ? f.entries[i] : bounds.max;
        bounds.spacing = graph_spacing(graph, bounds.spacing | (f.entries[i] - f.entries[0]));
    }
    return bounds;
}

static tfhex_status bootstrap(tfx_value *result, tfx_graph *graph, table f) {
    tfx_graph_node node = {.in = f.in, .previous = graph->records.at[f.in].latest};
    REQUIRE(folds(&node.fold, graph, f), TFHEX_ERROR_RANGE,
            "this needs a lookup of values from %" PRId64 " to %" PRId64 ", but %s tells apart only %" PRId64
            "; keep the operands' ranges narrower, or use a set with more bits",
            f.bounds.min, f.bounds.max, graph->params.name, graph->space);
    REQUIRE(f.bounds.weight <= tfx_graph_budget(graph, f.bounds.spacing), TFHEX_ERROR_NOISE,
            "this needs a lookup of weight %.3g, but %s bears only %.3g; refresh the operands with a lookup sooner, or "
            "use a set with a greater weight budget",
            f.bounds.weight, graph->params.name, tfx_graph_budget(graph, f.bounds.spacing));
    TRY(tfx_pool_add(&node.table, &graph->tables, f.entries, table_entries(f.bounds)));
    for (uint32_t other = node.previous, tried = 0; other && tried < MAX_SEARCH; tried++, graph->spent++) {
        if (graph->nodes.at[other - 1].table == node.table) {
            *result = graph->nodes.at[other - 1].own;
            return TFHEX_OK;
        }
        other = graph->nodes.at[other - 1].previous;
    }
    TRY(tfx_graph_add_node(result, graph, node, result_bounds(graph, f)));
    graph->records.at[f.in].latest = (uint32_t)graph->nodes.count;
    return TFHEX_OK;
}

static tfhex_status look_up(tfx_value *result, tfx_graph *graph, table f) {
    int64_t slope = 0;
    if (!is_gentle_line(&slope, f)) {
        TRY(compose(&f, graph));
        if (!is_gentle_line(&slope, f))
            return bootstrap(result, graph, f);
    }
    *result = GRAPH_SUM(graph, f.entries[0] - slope * f.bounds.min, {slope, f.in});
    return graph->status;
}

tfx_value tfx_graph_lookup(tfx_graph *graph, tfx_value value) {
    const table f = {graph->entries.at, value, value_bounds(graph, value)};
    return !graph->status && tfx_graph_note(graph, look_up(&value, graph, f)) ? value : TFX_ZERO;
}
