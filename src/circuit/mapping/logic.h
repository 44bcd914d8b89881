/* A circuit as AND and XOR gates of two inputs, with constants folded and equal gates merged. */
#ifndef TFX_CIRCUIT_LOGIC_H
#define TFX_CIRCUIT_LOGIC_H

#include "circuit/circuit.h"

/* Twice the number of a node, plus one if it is negated. Node 0 is false. */
typedef uint32_t tfx_literal;

typedef struct tfx_logic_node {
    tfx_literal in[2]; /* those of an XOR are not negated */
    bool is_xor;
    uint32_t fanout; /* the outputs and the gates that need it; 0 if it is dead */
} tfx_logic_node;

typedef struct tfx_logic {
    TFX_ARRAY(tfx_logic_node) nodes; /* false, a node for each input pin, and then the gates, each after its inputs */
    uint32_t first_gate;
    tfx_literal *outputs; /* of each output pin */
    size_t output_count;
} tfx_logic;

/* `logic` starts zeroed, and is freed even after a failure. */
tfhex_status tfx_logic_from(tfx_logic *logic, const tfhex_circuit *circuit);

static inline void logic_free(tfx_logic *logic) { FREE_ALL(logic->nodes.at, logic->outputs); }

#endif
