/*
 * A user's graph as it was recorded: a list of typed nodes, each of which reads only earlier ones. It knows nothing of
 * parameter sets. compile.h lowers it to the graph of rows in program/graph.h.
 *
 * Every node has one plain form, a kind with a few numbers and two arrays, and tfx_record_add checks all of it. So a
 * graph can be stored as its nodes and outputs, and read back, from anyone, by adding them again in order.
 */
#ifndef TFX_GRAPH_RECORD_H
#define TFX_GRAPH_RECORD_H

#include "base/integers.h"
#include "base/memory.h"
#include "program/pool.h"
#include "tfhex/graph.h"

/*
 * What a node does, and what its fields hold. Files store these numbers. `type` and `length` are given only where they
 * are named here; otherwise tfx_record_add works them out, and ignores what it was given.
 */
typedef enum tfx_node_kind {
    TFX_NODE_INPUT = 0,       /* type, length, name; if untyped, the words are min and max */
    TFX_NODE_CONSTANT = 1,    /* type; the words are the values */
    TFX_NODE_APPLY = 2,       /* the code is a tfhex_operation; operands a, and b if it takes one */
    TFX_NODE_OVERFLOWING = 3, /* as TFX_NODE_APPLY, with two results */
    TFX_NODE_SELECT = 4,      /* operands if_true, if_false, condition */
    TFX_NODE_CAST = 5,        /* type; one operand */
    TFX_NODE_REDUCE = 6,      /* the code is a tfhex_reduction; type; one operand; one word, the segment or 0 */
    TFX_NODE_GATE = 7,        /* the code is a tfhex_gate; its operands */
    TFX_NODE_CIRCUIT = 8,     /* an operand for each input, a result for each output; the words of circuit/encoding.h */
    TFX_NODE_LOOKUP = 9,      /* one operand; the words are the entries */
    TFX_NODE_LINEAR = 10,  /* length; an operand, or TFHEX_NO_VALUE, and the words row, weight, source for each term */
    TFX_NODE_SLICE = 11,   /* length; one operand; one word, the first place */
    TFX_NODE_GATHER = 12,  /* one operand; the words are the places */
    TFX_NODE_SCATTER = 13, /* operands in, updates; the words are the places */
    TFX_NODE_CONCATENATE = 14, /* the operands are the parts */
    TFX_NODE_BROADCAST = 15,   /* length; one operand */
    TFX_STORED_KINDS = 16,     /* tfx_record_add takes only the kinds before this */

    /* A further result of a node. tfx_record_add puts these right after that node, so a file leaves them out. */
    TFX_NODE_RESULT = TFX_STORED_KINDS,
    TFX_NODE_RECIPE =
        17 /* of an eager call: `recipe`, with the code as its operation; one word if it takes whole vectors */
} tfx_node_kind;

struct tfx_builder;

typedef struct tfx_typed_node {
    tfx_node_kind kind;
    uint32_t code;
    tfhex_type type;
    size_t length;
    const tfhex_value *operands;
    size_t operand_count;
    const uint64_t *words;
    size_t word_count;
    const char *name; /* of an input; in a graph it is never null */

    /* These are derived, and no file holds them. */
    size_t results;                              /* the node itself, and the TFX_NODE_RESULT nodes that follow it */
    const tfhex_circuit *circuit;                /* of a gate or a circuit */
    void (*recipe)(struct tfx_builder *builder); /* of TFX_NODE_RECIPE */
} tfx_typed_node;

typedef struct tfx_named_value {
    tfhex_value value;
    const char *name; /* never null */
} tfx_named_value;

struct tfhex_graph {
    TFX_ARRAY(tfx_typed_node) nodes; /* value v is nodes.at[v - 1] */
    TFX_ARRAY(tfx_named_value) inputs, outputs;
    size_t elements, output_elements;
    bool wraps_circuit; /* it has a value for each port of one circuit, whose own limits apply instead */

    TFX_ARRAY(void *) blocks;                 /* the arrays and strings that nodes and outputs point to */
    TFX_ARRAY(tfhex_circuit *) circuits;      /* that the graph owns */
    tfhex_circuit *gates[TFHEX_GATE_MUX + 1]; /* each gate as a circuit, once a node has used it */
    tfx_pool names;                           /* those that are taken */
};

static inline const tfx_typed_node *node_of(const tfhex_graph *graph, tfhex_value value) {
    return &graph->nodes.at[value - 1];
}

static inline const tfx_typed_node *operand_of(const tfhex_graph *graph, const tfx_typed_node *node, size_t i) {
    return node_of(graph, node->operands[i]);
}

enum { TFX_TERM_WORDS = 3 };

/* Term i of a linear map. */
static inline tfhex_graph_term term_of(const tfx_typed_node *node, size_t i) {
    const uint64_t *words = node->words + TFX_TERM_WORDS * i;
    return (tfhex_graph_term){words[0], (int64_t)words[1], node->operands[i], words[2]};
}

/* Fails unless the graph has that value. */
tfhex_status tfx_check_value(const tfhex_graph *graph, tfhex_value value);

/*
 * Checks a node, which may be anything, and appends a copy of it and of its arrays. `out` gets its value, and its
 * further results are the values after that. A failure leaves the graph as it was.
 */
tfhex_status tfx_record_add(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node);

/* tfx_record_add for a node whose operands exist, and whose `circuit` is given and outlasts the graph. */
tfhex_status tfx_record_circuit(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node);

/*
 * Appends a node that is known to be sound and has all its fields, with a copy of its arrays. It has `node.results`
 * results of these `types`. A circuit is not copied, and must outlast the graph.
 */
tfhex_status tfx_record_append(tfhex_graph *graph, tfhex_value *out, tfx_typed_node node, const tfhex_type *types);

#endif
