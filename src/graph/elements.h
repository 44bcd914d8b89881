/*
 * A recorded graph, element by element. Nodes that only move elements vanish here: each of their elements stands for
 * the one that another node makes. What is left says of each element whether an output needs it, and whether all that
 * reads it is one sum, which can then take its terms with their carries unpropagated.
 */
#ifndef TFX_GRAPH_ELEMENTS_H
#define TFX_GRAPH_ELEMENTS_H

#include "graph/record.h"

typedef enum tfx_use { TFX_UNUSED, TFX_ADDED_ONCE, TFX_NEEDED } tfx_use;

/* The elements of all nodes are numbered in order. */
typedef struct tfx_elements {
    const tfhex_graph *graph;
    uint32_t *first;     /* for each value, the number of its element 0 */
    uint32_t *origins;   /* for each element, the one that it stands for, which is itself unless it was moved */
    tfhex_value *values; /* for each element, the value that it is part of */
    uint8_t *uses;       /* for each element that is its own origin, a tfx_use */
} tfx_elements;

/* Fills `elements`, which starts zeroed, and is to be freed even if this fails. */
tfhex_status tfx_elements_find(tfx_elements *elements, const tfhex_graph *graph);

void tfx_elements_free(tfx_elements *elements);

/* The origin of element i of a value. A value of length 1 serves every i. */
static inline uint32_t element_at(const tfx_elements *elements, tfhex_value value, size_t i) {
    return elements->origins[elements->first[value] + (node_of(elements->graph, value)->length == 1 ? 0 : i)];
}

/* Whether an output needs element i of any result of the node. */
static inline bool is_live(const tfx_elements *elements, tfhex_value value, size_t i) {
    for (size_t result = 0; result < node_of(elements->graph, value)->results; result++)
        if (elements->uses[elements->first[value + result] + i] != TFX_UNUSED)
            return true;
    return false;
}

/* Whether a node only moves elements. */
static inline bool is_move(const tfx_typed_node *node) {
    return node->kind >= TFX_NODE_SLICE && node->kind <= TFX_NODE_BROADCAST;
}

/* Whether a node is a sum of its operands' elements, some perhaps negated. */
static inline bool is_sum(const tfx_typed_node *node) {
    return node->kind == TFX_NODE_REDUCE
               ? node->code == TFHEX_REDUCE_SUM
               : node->kind == TFX_NODE_APPLY &&
                     (node->code == TFHEX_ADD || node->code == TFHEX_SUBTRACT || node->code == TFHEX_NEGATE);
}

/* Whether a node's one element comes from all those of its operands. */
static inline bool takes_whole(const tfx_typed_node *node) { return node->kind == TFX_NODE_RECIPE && node->word_count; }

/* How many elements of an operand go into each element of the node, which is not a linear map. */
static inline size_t segment_of(const tfhex_graph *graph, const tfx_typed_node *node, size_t operand) {
    return node->kind == TFX_NODE_REDUCE || takes_whole(node) ? operand_of(graph, node, operand)->length / node->length
                                                              : 1;
}

#endif
