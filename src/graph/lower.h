/*
 * Lowering: writing a recorded graph as a graph of rows (program/graph.h). Each element that an output needs becomes a
 * number, with a value for each of its digits, or one for an untyped row. All nodes write into the same graph of rows,
 * which is why the schedule can put lookups of any of them into one level.
 *
 * lower.c walks the nodes. integers.c, wires.c and rows.c each know some kinds, and use what is declared here.
 */
#ifndef TFX_GRAPH_LOWER_H
#define TFX_GRAPH_LOWER_H

#include "circuit/mapping/mapping.h"
#include "graph/elements.h"
#include "integer/builder.h"

/* What is known of one row of an input. It is made of words, so that it can be part of a key. */
typedef struct tfx_row_bounds {
    int64_t min, max;
    double noise;
} tfx_row_bounds;

/* What lowering a node came to. */
typedef struct tfx_node_trace {
    uint32_t level; /* at which its last digit is ready; 0 if it made none */
    uint32_t end;   /* the size of the graph of rows after it */
} tfx_node_trace;

/* The caller fills in the first group of fields, and leaves the others zero. */
typedef struct tfx_lowering {
    const tfx_elements *elements;
    const tfhex_params *params;
    tfx_graph *rows;              /* empty */
    const tfx_row_bounds *bounds; /* of each row of each input in turn; null for those that the inputs declare */
    const bool *ripples;          /* for each value, whether its carries ripple */
    bool in_bits;                 /* as in tfx_builder */
    double level_cost;            /* as for tfx_map_circuit, of a circuit with one element */
    tfx_node_trace *traces;       /* for each value, to be filled in */

    tfhex_value value;   /* the node that is being lowered, or that failed */
    tfx_builder builder; /* with that node's way to carry */
    tfx_number *numbers; /* of each element. One that is left to the sum that reads it has none */
    size_t spent_before; /* those of the graph of rows, when the node began */
    size_t inputs;       /* that have been read */
    tfx_mapping gates[TFHEX_GATE_MUX + 1];
} tfx_lowering;

/* Lowers every node, and adds the outputs. After a failure, `value` is the node that caused it. */
tfhex_status tfx_lower(tfx_lowering *job);

/* The node that is being lowered. */
static inline const tfx_typed_node *current_node(const tfx_lowering *job) {
    return node_of(job->elements->graph, job->value);
}

/* Element i of an operand of the current node. */
static inline tfx_number operand_number(const tfx_lowering *job, size_t operand, size_t i) {
    return job->numbers[element_at(job->elements, current_node(job)->operands[operand], i)];
}

/* Where element i of a result of the current node goes. */
static inline tfx_number *result_number(const tfx_lowering *job, size_t result, size_t i) {
    return &job->numbers[job->elements->first[job->value + result] + i];
}

/*
 * Fails if the graph of rows has, or if the current node's first i elements show that it will far pass its limit. A
 * graph that is much too large is thus refused after a small part of the work.
 */
static inline tfhex_status look_ahead(const tfx_lowering *job, size_t i) {
    enum { SAMPLE_LOG = TFX_SPENDING_LOG - 6 };
    const size_t spent = tfx_graph_spent(job->rows) - job->spent_before;
    const size_t ahead = i && spent >> SAMPLE_LOG ? spent / i * (current_node(job)->length - i) : 0;
    TRY(tfx_graph_status(job->rows));
    return ahead >> (TFX_SPENDING_LOG + 1) ? tfx_graph_spend(job->rows, ahead) : TFHEX_OK;
}

/* Lowers element i of the current node, which is an operation on integers or a reduction. */
void tfx_lower_integer(tfx_lowering *job, size_t i);

/* Lowers element i of the current node, which is a lookup, or a cast to or from rows. */
void tfx_lower_row(tfx_lowering *job, size_t i);

/* Each lowers the whole of the current node: a linear map, and a gate or a circuit. */
tfhex_status tfx_lower_linear(tfx_lowering *job);
tfhex_status tfx_lower_wires(tfx_lowering *job);

#endif
