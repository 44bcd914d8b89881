/* The inside of a graph, for the files that build and schedule one. */
#ifndef TFX_PROGRAM_NODES_H
#define TFX_PROGRAM_NODES_H

#include "program/graph.h"
#include "program/pool.h"

/* A row that no sum gives: an input, or a lookup's result. A node comes after all those that it depends on. */
typedef struct tfx_graph_node {
    tfx_value_bounds bounds; /* the level is 0 for an input, and for nothing else */
    tfx_value in;            /* of a lookup */
    uint32_t table;          /* of a lookup: the number of its entries in the graph's `tables` */
    int64_t fold;            /* f(x) + f(x + space), or 0: see lookups.c. The row holds f(x) - fold / 2 */
    uint32_t operand, row;   /* of an input */
} tfx_graph_node;

/*
 * The words of a value in the graph's `values`: its constant and range, and from TFX_TERMS on a node and a weight for
 * each term, in the order of the nodes.
 */
enum { TFX_CONSTANT, TFX_MIN, TFX_MAX, TFX_TERMS };

/* An input or an output of a graph. */
typedef struct tfx_port {
    uint32_t batch, row; /* of an operand or a result, within an instance */
    tfx_value value;
    tfx_value_bounds bounds;
} tfx_port;

struct tfx_graph {
    tfhex_params params;
    tfhex_status status;
    int64_t space;
    double lookup_variance, stage_variance; /* of a lookup's result, and of its keyswitch and modulus switch */

    TFX_ARRAY(tfx_graph_node) nodes;
    tfx_pool values;
    TFX_ARRAY(tfx_value_bounds) bounds; /* of each value */
    tfx_pool tables;
    tfx_pool lookups;             /* each pair of a value and a table that has been looked up */
    TFX_ARRAY(tfx_value) results; /* of each pair */
    TFX_ARRAY(tfx_port) inputs, outputs;

    TFX_ARRAY(int64_t) list, entries, composed; /* scratch space */
    TFX_ARRAY(tfx_value *) arrays;              /* from tfx_graph_array */
};

/* A view of a value's terms, which holds until the graph gains a value. */
typedef struct tfx_terms {
    const int64_t *pairs;
    size_t count;
    int64_t constant;
} tfx_terms;

static inline tfx_terms graph_terms(const tfx_graph *graph, tfx_value value) {
    const int64_t *list = pool_list(&graph->values, value);
    return (tfx_terms){list + TFX_TERMS, (pool_length(&graph->values, value) - TFX_TERMS) / 2, list[TFX_CONSTANT]};
}

static inline size_t term_node(tfx_terms terms, size_t i) { return (size_t)terms.pairs[2 * i]; }

static inline int64_t term_weight(tfx_terms terms, size_t i) { return terms.pairs[2 * i + 1]; }

/* The entries in a table of a value with these bounds. */
static inline size_t table_entries(tfx_value_bounds in) { return (size_t)((in.max - in.min) / in.spacing) + 1; }

/* The most such entries that a test polynomial holds. */
static inline size_t table_cells(const tfx_graph *graph, tfx_value_bounds in) {
    return (size_t)(graph->space / in.spacing);
}

/* The greatest power of two, up to the space, that divides x. */
static inline int64_t graph_spacing(const tfx_graph *graph, int64_t x) {
    const uint64_t bits = (uint64_t)x | (uint64_t)graph->space;
    return (int64_t)(bits & (0 - bits));
}

/* Adds a node, and gives the value that is just that. */
tfhex_status tfx_graph_add_node(tfx_value *value, tfx_graph *graph, tfx_graph_node node);

#endif
