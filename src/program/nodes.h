/* The inside of a graph, for the files that build and schedule one. */
#ifndef TFX_PROGRAM_NODES_H
#define TFX_PROGRAM_NODES_H

#include "program/graph.h"
#include "program/pool.h"

/*
 * A row that no sum gives: an input, or a lookup's result. A node comes after all those that it depends on. A graph may
 * have many millions, so nodes and values are packed.
 */
typedef struct tfx_graph_node {
    tfx_value own; /* the value that is just this node. Its level is 0 for an input, and for nothing else */
    union {
        struct {
            tfx_value in;
            uint32_t table;    /* the number of its entries in the graph's `tables` */
            uint32_t previous; /* the lookup of `in` before this one, plus one */
        };
        struct {
            uint32_t operand, row; /* of an input */
        };
    };
    int64_t fold; /* f(x) + f(x + space), or 0: see lookups.c. The row holds f(x) - fold / 2 */
} tfx_graph_node;

/* A value's tfx_value_bounds, and the head of the list of its lookups. */
typedef struct tfx_value_record {
    double weight;
    int32_t min, max, spacing;
    uint32_t level;
    uint32_t latest; /* a node, plus one */
} tfx_value_record;

/* The words of a value in the graph's `values`: its constant, its range, and its terms in the order of their nodes. */
enum { TFX_CONSTANT, TFX_RANGE, TFX_TERMS };

/* Two numbers in a word, which sorts by the first. A term is a node and a weight, and a range its two ends. */
static inline int64_t pair_word(int64_t first, int64_t second) { return first * (INT64_C(1) << 32) + (uint32_t)second; }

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
    size_t spent, most_spent;               /* see tfx_graph_spend */

    TFX_ARRAY(tfx_graph_node) nodes;
    tfx_pool values;
    TFX_ARRAY(tfx_value_record) records; /* of each value */
    tfx_pool tables;
    TFX_ARRAY(tfx_port) inputs, outputs;

    TFX_ARRAY(int64_t) list, entries, composed; /* scratch space */
    TFX_ARRAY(tfx_value *) arrays;              /* from tfx_graph_array */
};

/* A view of a value's terms, which holds until the graph gains a value. */
typedef struct tfx_terms {
    const int64_t *words;
    size_t count;
    int64_t constant;
} tfx_terms;

static inline tfx_terms graph_terms(const tfx_graph *graph, tfx_value value) {
    const int64_t *list = pool_list(&graph->values, value);
    return (tfx_terms){list + TFX_TERMS, pool_length(&graph->values, value) - TFX_TERMS, list[TFX_CONSTANT]};
}

static inline size_t term_node(tfx_terms terms, size_t i) { return (size_t)terms.words[i] >> 32; }

static inline int64_t term_weight(tfx_terms terms, size_t i) { return (int32_t)terms.words[i]; }

/* tfx_graph_bounds, for the files here. */
static inline tfx_value_bounds value_bounds(const tfx_graph *graph, tfx_value value) {
    const tfx_value_record *own = &graph->records.at[value];
    return (tfx_value_bounds){own->min, own->max, own->spacing, own->weight, own->level};
}

/* The longest chain of lookups that leads to a node, which is 0 for an input. */
static inline uint32_t node_level(const tfx_graph *graph, size_t node) {
    return graph->records.at[graph->nodes.at[node].own].level;
}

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

/* What a new node, value or port counts for in tfx_graph_spend. */
enum { TFX_ENTRY_WORDS = 8 };

/* Adds a node, and gives the value that is just that. */
tfhex_status tfx_graph_add_node(tfx_value *value, tfx_graph *graph, tfx_graph_node node, tfx_value_bounds bounds);

#endif
