/*
 * A circuit as AND and XOR gates of two inputs, any of which may be negated: an XOR-AND graph. Mapping starts from this
 * because two inputs make cuts easy to list, and because XOR, which can be free, stays in sight. Constants are folded,
 * and equal gates are merged.
 */
#ifndef TFX_CIRCUIT_LOGIC_H
#define TFX_CIRCUIT_LOGIC_H

#include "circuit/circuit.h"

/* A node or its negation: twice its number, plus one if it is negated. Node 0 is false, so 0 and 1 are the constants.
 */
typedef uint32_t tfx_literal;

/* A gate. The constant and the input bits are nodes too, and use only `fanout`. */
typedef struct tfx_logic_node {
    tfx_literal in[2]; /* those of an XOR are not negated */
    bool is_xor;
    uint32_t fanout; /* how many outputs and live gates read it; 0 if it is dead */
} tfx_logic_node;

typedef struct tfx_logic {
    TFX_ARRAY(tfx_logic_node) nodes; /* false, a node for each input pin, and then the gates, each after its inputs */
    uint32_t first_gate;
    tfx_literal *outputs; /* the literal of each output pin */
    size_t output_count;
} tfx_logic;

/* Reduces a circuit. `logic` starts zeroed, and takes logic_free even after a failure. */
tfhex_status tfx_logic_from(tfx_logic *logic, const tfhex_circuit *circuit);

static inline void logic_free(tfx_logic *logic) { FREE_ALL(logic->nodes.at, logic->outputs); }

#endif
